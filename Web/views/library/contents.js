// A container's entries as a long list or grid, and what a tap on one does.

import { link } from "../../lib/router.js";
import { LongList } from "../../ui/long-list.js";
import { play } from "../playing/rooms.js";
import { entryRow, entryTile, playAlone, shapeFor } from "./cards.js";
import { firstOf } from "./lists.js";

/** @import { Pages } from "../../lib/pages.js" */
/** @import { Start } from "./cards.js" */
/** @import { Entry } from "./entries.js" */
/** @import { Arrangement } from "./lists.js" */

/** In a list up to this long, a tap on a song queues the whole list and starts there. */
const QUEUED_WHOLE = 1000;
/** A list that is sorted or filtered is queued by its entries' ids, so only if its first page has them all. */
const QUEUED_ARRANGED = 100;

/**
 * @param {Pages<Entry>} pages
 * @param {{library: string, id: string} & Arrangement} list
 */
export function contents(pages, list) {
  const { library, id, sort, filter } = list;
  /** @type {Start} */
  const start = (entry) => {
    const total = pages.total ?? 0;
    const isArranged = Boolean(sort || filter);
    if (entry.kind !== "audio" || total > (isArranged ? QUEUED_ARRANGED : QUEUED_WHOLE)) return playAlone(entry);
    const ids = isArranged ? firstOf(pages, total).flatMap((other) => (other.container ? [] : other.id)) : [id];
    return play({ library, ids, startID: entry.id }, [entry.kind]);
  };
  // Decided once: the first page is let go when the user scrolls far from it.
  const shape = shapeFor(firstOf(pages, 20));
  /** @type {(entry: Entry, index: number) => HTMLElement} */
  const build = (entry, index) => {
    const viewer = entry.kind === "image" && { href: link("photo", { ...list, at: String(index) }), action: undefined };
    return shape ? entryTile(entry, start, { shape, ...viewer }) : entryRow(entry, start, { ...viewer });
  };
  return new LongList({ label: "Contents", pages, shape, build });
}
