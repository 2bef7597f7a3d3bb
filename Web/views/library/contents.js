// A container's entries as a long list or grid, and what a tap on one does.

import { api, path, query } from "../../lib/api.js";
import { LongList } from "../../ui/long-list.js";
import { play } from "../playing/rooms.js";
import { amongNeighbours, entryRow, entryTile, playAlone, shapeFor } from "./cards.js";
import { firstOf } from "./lists.js";

/** @import { Pages } from "../../lib/pages.js" */
/** @import { Entry } from "./entries.js" */
/** @import { Arrangement } from "./lists.js" */

/** In a list up to this long, a tap on a song queues the whole list and starts there. */
const QUEUED_WHOLE = 1000;

/** @typedef {{library: string, id: string} & Arrangement} List */

/**
 * What to play for a list as it is shown: its container, or if it is sorted or filtered its first entries.
 * @param {List} list
 * @returns {Promise<string[]>}
 */
export async function idsOf({ library, id, sort, filter }) {
  if (!sort && !filter) return [id];
  /** @type {{entries: Entry[]}} */
  const { entries } = await api(
    "GET",
    path`/devices/${library}/browse` + query({ id, sort, filter, count: QUEUED_WHOLE }),
  );
  return entries.map((entry) => entry.id);
}

/**
 * @param {Pages<Entry>} pages
 * @param {List} list
 */
export function contents(pages, list) {
  /** @param {Entry} entry */
  const start = async (entry) => {
    if (entry.kind !== "audio" || (pages.total ?? 0) > QUEUED_WHOLE) return playAlone(entry);
    return play({ library: list.library, ids: await idsOf(list), startID: entry.id }, [entry.kind]);
  };
  // Decided once: the first page is let go when the user scrolls far from it.
  const shape = shapeFor(firstOf(pages, 20));
  /** @type {(entry: Entry, index: number) => HTMLElement} */
  const build = (entry, index) => {
    const look = amongNeighbours(entry, list, index);
    return shape ? entryTile(entry, start, { shape, ...look }) : entryRow(entry, start, look);
  };
  return new LongList({ label: "Contents", pages, shape, build });
}
