// What a library's containers hold, read again when the library changes.

import { api, path, query } from "../../lib/api.js";
import { onEvent } from "../../lib/connection.js";
import { Live } from "../../lib/live.js";
import { Pages } from "../../lib/pages.js";
import { onCleanup } from "../../lib/signals.js";

/** @import { Entry } from "./entries.js" */

export const ALL_PHOTOS = { id: "all-photos", sort: "newest" };

/** @typedef {{total?: number, entries: Entry[]}} EntryPage */
/** @typedef {{sort?: string, filter?: string}} Arrangement */

/** A library that is being scanned changes many times a second. */
const REFRESH_PAUSE = 700;

/**
 * @param {string} library
 * @param {() => unknown} refresh
 */
function onChange(library, refresh) {
  let timer = 0;
  const refreshSoon = () => {
    timer ||= setTimeout(() => {
      timer = 0;
      refresh();
    }, REFRESH_PAUSE);
  };
  onEvent("library-changed", ({ device }) => device === library && refreshSoon());
  onEvent("device", ({ id }) => id === library && refreshSoon());
  onCleanup(() => clearTimeout(timer));
}

/**
 * A reply of one of a library's routes.
 * @param {string} library
 * @param {string} name
 * @param {Parameters<typeof query>[0]} values
 * @param {string[]} [events] Others after which it is read again.
 * @returns {Live<any>}
 */
export function fromLibrary(library, name, values, events) {
  const live = new Live(path`/devices/${library}/${name}` + query(values), events);
  onChange(library, live.reload);
  return live;
}

/**
 * @param {string} library
 * @param {(start: number, count: number) => Promise<EntryPage>} read
 */
export function entryPages(library, read) {
  /** @type {Pages<Entry>} */
  const pages = new Pages(async (start, count) => {
    const { total, entries } = await read(start, count);
    // A server that cannot count is taken to have one more for as long as it fills its pages.
    return { total: total ?? start + entries.length + Number(entries.length === count), items: entries };
  });
  onChange(library, () => pages.refresh());
  return pages;
}

/**
 * @param {string} library
 * @param {string} id
 * @param {Arrangement} [arrangement]
 */
export function childrenOf(library, id, arrangement) {
  return entryPages(library, (start, count) =>
    api("GET", path`/devices/${library}/browse` + query({ id, start, count, ...arrangement })),
  );
}

/**
 * The entries of the first page.
 * @param {Pages<Entry>} pages
 * @param {number} most
 */
export function firstOf(pages, most) {
  return Array.from({ length: Math.min(most, pages.total ?? 0) }, (_, index) => pages.at(index) ?? []).flat();
}
