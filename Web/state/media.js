// The hub's own library: its folders, its totals and the progress of its scan.

import { onEvent } from "../lib/connection.js";
import { Live } from "../lib/live.js";
import { effect, Signal } from "../lib/signals.js";

/** @typedef {{isScanning: boolean, found: number, done: number, notice?: string}} Scan */
/** @typedef {{path: string, reason: string}} Problem */
/** @typedef {{reason: string, count: number}} Omission */
/**
 * @typedef {object} Totals
 * @property {number} tracks
 * @property {number} audiobooks
 * @property {number} videos
 * @property {number} photos
 * @property {number} skipped
 * @property {Problem[]} problems
 * @property {Omission[]} leftOut
 */

/**
 * @typedef {object} Media
 * @property {string[]} folders
 * @property {string[]} roots Beneath these a browser may choose what is shared.
 * @property {Record<string, string>} tagEncodings By folder, for those that name one.
 * @property {string} [library]
 * @property {Scan} scan
 * @property {Totals} totals
 */

/** @type {Live<Media>} */
export const media = new Live("/media", ["library", "device"]);
export const scan = new Signal(/** @type {Scan | undefined} */ (undefined));

/** The id of the device that is the hub's own library, which holds the saved playlists. */
export const ownLibrary = () => media.value?.library;

/**
 * The hub's own library gives an entry another id in each container. This one is the same in all.
 * @param {{library: string, id: string}} entry
 */
export const lastingID = ({ library, id }) => (library === ownLibrary() ? id.slice(id.lastIndexOf(".") + 1) : id);

effect(() => {
  scan.value = media.value?.scan;
});
onEvent("scan", (/** @type {Scan} */ news) => {
  scan.value = news;
  if (!news.isScanning) media.reload();
});
