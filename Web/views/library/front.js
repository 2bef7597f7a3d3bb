// A library's front page: a shelf for each container at its root.

import { each, h, show } from "../../lib/dom.js";
import { link } from "../../lib/router.js";
import { derived } from "../../lib/signals.js";
import { media, ownLibrary } from "../../state/media.js";
import { icon } from "../../ui/icons.js";
import { listing } from "../../ui/listing.js";
import { emptyState } from "../../ui/parts.js";
import { contents } from "./container.js";
import { childrenOf, entryTile, firstOf, linkTo, playAlone, suitGrid } from "./entries.js";

/** @import { Entry } from "./entries.js" */

const SHELF_LENGTH = 12;
/** Each shelf is a request. A root with more containers is listed like any other. */
const MOST_SHELVES = 10;

export function nothingShared() {
  const advice = "Run `hearthcast media add ~/Music` on the hub's machine. Other media servers appear by themselves.";
  return emptyState("library", "Nothing is shared yet", advice);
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
      if (name === "unshared") return [nothingShared(), savedPlaylists()];
      return name === "shelves" ? each(h("div"), top, (entry) => shelf(entry())) : contents(pages, library, "0");
    });
  return listing(pages, full, nothingShared);
}

/**
 * @param {string} title
 * @param {string} href
 */
function heading(title, href) {
  return h("h2", {}, h("a", { href }, title, icon("right")));
}

/** The hub's own playlists are reached through the page that edits them. */
function savedPlaylists() {
  return h("section.shelf", {}, heading("Playlists", link("playlists")));
}

/**
 * The first few of a container's entries in a row. It is hidden while there are none.
 * @param {Pick<Entry, "library" | "id" | "title">} container
 */
export function shelf(container) {
  const pages = childrenOf(container.library, container.id);
  const isSaved = container.library === ownLibrary() && container.id === "playlists";
  const body = show(
    () => firstOf(pages, SHELF_LENGTH),
    (entries) => {
      if (suitGrid(entries) || entries.some((entry) => !entry.container || entry.kind === "playlist")) {
        return tiles(entries);
      }
      const chips = entries.map((entry) => h("a.button", { href: linkTo(entry) }, entry.title));
      // Pictures are what a library is known by, and servers keep them one level further down.
      const pictured = entries.find((entry) => /^(albums?|all (albums|photos|pictures|videos?))$/i.test(entry.title));
      const inner = pictured && childrenOf(pictured.library, pictured.id);
      return [h("div.chips", {}, chips), inner && show(() => firstOf(inner, SHELF_LENGTH), tiles)];
    },
  );
  const attributes = { "aria-label": container.title, hidden: () => !pages.total && !pages.error && !isSaved };
  return h(
    "section.shelf",
    attributes,
    heading(container.title, isSaved ? link("playlists") : linkTo(container)),
    body,
  );
}

/** @param {Entry[]} entries */
function tiles(entries) {
  return h(
    "div.tiles",
    {},
    entries.map((entry) => entryTile(entry, playAlone)),
  );
}
