// The first few of a container's entries, in a row.

import { h, show } from "../../lib/dom.js";
import { link } from "../../lib/router.js";
import { ownLibrary } from "../../state/media.js";
import { shelf } from "../../ui/parts.js";
import { amongNeighbours, entryTile, playAlone, shapeFor } from "./cards.js";
import { linkTo } from "./entries.js";
import { ALL_PHOTOS, childrenOf, firstOf } from "./lists.js";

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
  const isPhotos = isOwn && id === "photos";
  /** @type {{library: string, id: string, sort?: string}} */
  const list = isPhotos ? { library, ...ALL_PHOTOS } : { library, id };
  const pages = childrenOf(library, list.id, { sort: list.sort });
  const body = show(
    () => firstOf(pages, SHELF_LENGTH),
    (entries) => {
      if (shapeFor(entries) || entries.some((entry) => !entry.container || entry.kind === "playlist")) {
        return tiles(entries, list, isPhotos ? "photo" : shapeFor(entries));
      }
      const chips = entries.map((entry) => h("a.button", { href: linkTo(entry) }, entry.title));
      // Pictures are what a library is known by, and servers keep them one level further down.
      const pictured = entries.find((entry) => /^(albums?|all (albums|photos|pictures|videos?))$/i.test(entry.title));
      const inner = pictured && childrenOf(pictured.library, pictured.id);
      /** @param {Entry[]} first */
      const innerTiles = (first) => tiles(first, { library, id: pictured?.id ?? id }, shapeFor(first));
      return [h("div.chips", {}, chips), inner && show(() => firstOf(inner, SHELF_LENGTH), innerTiles)];
    },
  );
  // The hub's own playlists are reached through the page that edits them.
  const href = isSaved ? link("playlists") : linkTo(container);
  return shelf(title, { href, isHidden: () => !pages.total && !pages.error && !isSaved }, body);
}

/**
 * @param {Entry[]} entries The first of a list.
 * @param {import("./contents.js").List} list
 * @param {import("../../ui/parts.js").Shape | undefined} shape
 */
function tiles(entries, list, shape) {
  return h(
    "div.tiles",
    {},
    entries.map((entry, index) => entryTile(entry, playAlone, { shape, ...amongNeighbours(entry, list, index) })),
  );
}
