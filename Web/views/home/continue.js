// What the household is in the middle of, and the episodes that come next.

import { h, show } from "../../lib/dom.js";
import { Live } from "../../lib/live.js";
import { go } from "../../lib/router.js";
import { setWatched } from "../../state/watching.js";
import { iconButton } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { artwork, shelf, tile } from "../../ui/parts.js";
import { menu } from "../../ui/sheet.js";
import { FROM_THE_START, kindIn, resume, whereItGoesOn } from "../films/resuming.js";
import { progressMark } from "../library/cards.js";
import { bareTitle, iconOf, linkTo, selectionOf } from "../library/entries.js";
import { playOn } from "../playing/rooms.js";

/** @import { Continuation } from "../films/resuming.js" */

/** @param {Continuation} continuation */
function continuationTile(continuation) {
  const { entry, series, position, duration, device } = continuation;
  const title = series?.title ?? bareTitle(entry);
  const done = entry.category === "book" ? "finished" : "watched";
  const more = () =>
    menu(series ? `${title}: ${entry.title}` : title, [
      {
        label: "Play on…",
        icon: "speaker",
        run: () => playOn({ ...selectionOf(entry), resume: true }, [kindIn(entry)]),
      },
      Boolean(position) && {
        label: "Play from the start",
        icon: "replay",
        run: () => resume(entry, device, FROM_THE_START),
      },
      { label: "Go to its page", icon: "right", run: () => go(linkTo(series ?? entry)) },
      { label: `Mark as ${done}`, icon: "check", run: () => setWatched(entry, true) },
      Boolean(position) && { label: `Mark as un${done}`, icon: "undo", run: () => setWatched(entry, false) },
    ]);
  const marks = [h("span.go", {}, icon("play")), position && progressMark(position, duration)];
  return tile({
    shape: "wide",
    lead: artwork(entry.artwork ?? series?.artwork, iconOf(entry), title, ...marks),
    title,
    detail: whereItGoesOn(continuation),
    action: () => resume(entry, device),
    controls: iconButton("more", `More for ${title}`, more),
  });
}

export function continueShelves() {
  /** @type {Live<{unfinished: Continuation[], nextUp: Continuation[]}>} */
  const shelves = new Live("/continue", ["progress", "library", "device"]);
  /** @type {(title: string, all: () => Continuation[]) => HTMLElement} */
  const row = (title, all) => {
    const tiles = show(all, (continuations) => continuations.map(continuationTile));
    return shelf(title, { isHidden: () => all().length === 0 }, h("div.tiles", {}, tiles));
  };
  return [row("Continue", () => shelves.value?.unfinished ?? []), row("Next up", () => shelves.value?.nextUp ?? [])];
}
