// The first few of a container's entries, in a row.

import { h, show } from "../../lib/dom.js";
import { link } from "../../lib/router.js";
import { ownLibrary } from "../../state/media.js";
import { shelf } from "../../ui/parts.js";
import { entryTile, playAlone, shapeFor } from "./cards.js";
import { linkTo } from "./entries.js";
import { childrenOf, firstOf } from "./lists.js";

/** @import { Entry } from "./entries.js" */

const SHELF_LENGTH = 12;

/**
 * It is hidden while there are none.
 * @param {Pick<Entry, "library" | "id" | "title">} container
 */
export function containerShelf(container) {
  const { library, id, title } = container;
  const isOwn = library === ownLibrary();
  const isSaved = isOwn && id === "playlists";
  const pages =
    isOwn && id === "photos" ? childrenOf(library, "all-photos", { sort: "newest" }) : childrenOf(library, id);
  const body = show(
    () => firstOf(pages, SHELF_LENGTH),
    (entries) => {
      if (isOwn && id === "photos") return photoTiles(entries);
      if (shapeFor(entries) || entries.some((entry) => !entry.container || entry.kind === "playlist")) {
        return tiles(entries);
      }
      const chips = entries.map((entry) => h("a.button", { href: linkTo(entry) }, entry.title));
      // Pictures are what a library is known by, and servers keep them one level further down.
      const pictured = entries.find((entry) => /^(albums?|all (albums|photos|pictures|videos?))$/i.test(entry.title));
      const inner = pictured && childrenOf(pictured.library, pictured.id);
      return [h("div.chips", {}, chips), inner && show(() => firstOf(inner, SHELF_LENGTH), tiles)];
    },
  );
  // The hub's own playlists are reached through the page that edits them.
  const href = isSaved ? link("playlists") : linkTo(container);
  return shelf(title, { href, isHidden: () => !pages.total && !pages.error && !isSaved }, body);
}

/** @param {Entry[]} entries */
function tiles(entries) {
  const shape = shapeFor(entries);
  return h(
    "div.tiles",
    {},
    entries.map((entry) => entryTile(entry, playAlone, { shape })),
  );
}

/** @param {Entry[]} photos The newest of the hub's own. */
function photoTiles(photos) {
  /** @type {(photo: Entry, index: number) => HTMLElement} */
  const build = (photo, index) => {
    const href = link("photo", { library: photo.library, id: "all-photos", sort: "newest", at: String(index) });
    return entryTile(photo, playAlone, { shape: "photo", href, action: undefined, controls: undefined });
  };
  return h("div.tiles", {}, photos.map(build));
}
