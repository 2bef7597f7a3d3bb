// What the household is in the middle of, and the episodes that come next.

import { each, h, show } from "../../lib/dom.js";
import { Live } from "../../lib/live.js";
import { go } from "../../lib/router.js";
import { iconButton } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { artwork, shelf, tile } from "../../ui/parts.js";
import { menu } from "../../ui/sheet.js";
import { FROM_THE_START, kindIn, resume, whereItGoesOn } from "../films/resuming.js";
import { markChoice, progressMark } from "../library/cards.js";
import { bareTitle, iconOf, linkTo, selectionOf } from "../library/entries.js";
import { playOn, roomInUse } from "../playing/rooms.js";

/** @import { Continuation } from "../films/resuming.js" */

/** @param {Continuation} continuation */
function continuationMenu({ entry, series, position, device }) {
  const isBegun = Boolean(position);
  return menu(series ? `${series.title}: ${entry.title}` : entry.title, [
    { label: "Play on…", icon: "speaker", run: () => playOn({ ...selectionOf(entry), resume: true }, [kindIn(entry)]) },
    isBegun && {
      label: "Play from the start",
      icon: "replay",
      run: () => resume(entry, formerRoomFirst(device), FROM_THE_START),
    },
    { label: "Go to its page", icon: "right", run: () => go(linkTo(series ?? entry)) },
    markChoice(entry, true),
    isBegun && markChoice(entry, false),
  ]);
}

/**
 * Here one tap means "as it was", so the room where it was left comes first.
 * @param {string | undefined} device
 */
const formerRoomFirst = (device) => [device, roomInUse()];

/** @param {() => Continuation} continuation */
function continuationTile(continuation) {
  const { entry, series } = continuation();
  const title = series?.title ?? bareTitle(entry);
  const played = show(continuation, ({ position, duration }) =>
    position ? progressMark(position, duration) : undefined,
  );
  return tile({
    shape: "wide",
    lead: artwork(entry.artwork ?? series?.artwork, iconOf(entry), title, h("span.go", {}, icon("play")), played),
    title,
    detail: () => whereItGoesOn(continuation()),
    action: () => resume(entry, formerRoomFirst(continuation().device)),
    controls: iconButton("more", `More for ${title}`, () => continuationMenu(continuation())),
  });
}

export function continueShelves() {
  /** @type {Live<{unfinished: Continuation[], nextUp: Continuation[]}>} */
  const shelves = new Live("/continue", ["progress", "library", "device"]);
  /** @type {(title: string, all: () => Continuation[]) => HTMLElement} */
  const row = (title, all) => {
    const items = () => all().map((next) => ({ ...next, id: `${next.entry.library} ${next.entry.id}` }));
    return shelf(title, { isHidden: () => all().length === 0 }, each(h("div.tiles"), items, continuationTile));
  };
  return [row("Continue", () => shelves.value?.unfinished ?? []), row("Next up", () => shelves.value?.nextUp ?? [])];
}
