// A library's front page: a shelf for each container at its root.

import { each, h, show } from "../../lib/dom.js";
import { link } from "../../lib/router.js";
import { derived } from "../../lib/signals.js";
import { media, ownLibrary } from "../../state/media.js";
import { button } from "../../ui/controls.js";
import { listing } from "../../ui/listing.js";
import { emptyState, shelf } from "../../ui/parts.js";
import { chooseFolder } from "../settings/folder-chooser.js";
import { contents } from "./contents.js";
import { childrenOf, firstOf } from "./lists.js";
import { containerShelf } from "./shelves.js";

/** Each shelf is a request. A root with more containers is listed like any other. */
const MOST_SHELVES = 10;

export function nothingShared() {
  const advice = "Share a folder of music, films or photos. Other media servers appear by themselves.";
  return emptyState(
    "library",
    "Nothing is shared yet",
    advice,
    button("Share a folder", chooseFolder, { icon: "add" }),
  );
}

/** @param {string} library */
export function frontPage(library) {
  const pages = childrenOf(library, "0");
  const top = derived(() => firstOf(pages, MOST_SHELVES + 1));
  const layout = () => {
    if (library === ownLibrary() && media.value?.folders.length === 0) return "unshared";
    return top().length <= MOST_SHELVES && top().every((entry) => entry.container) ? "shelves" : "list";
  };
  const full = () =>
    show(layout, (name) => {
      if (name === "unshared") return [nothingShared(), shelf("Playlists", { href: link("playlists") })];
      if (name === "list") return contents(pages, { library, id: "0" }).element;
      return each(h("div"), top, (entry) => containerShelf(entry()));
    });
  return listing(pages, full, nothingShared);
}
