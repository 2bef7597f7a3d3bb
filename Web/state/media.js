// The hub's own library: its folders, its totals and the progress of its scan.

import { onEvent } from "../lib/connection.js";
import { Live } from "../lib/live.js";
import { effect, Signal } from "../lib/signals.js";

/** @typedef {{isScanning: boolean, found: number, done: number, notice?: string}} Scan */
/** @typedef {{path: string, reason: string}} Problem */
/** @typedef {{tracks: number, videos: number, photos: number, skipped: number, problems: Problem[]}} Totals */

/** @type {Live<{folders: string[], library?: string, scan: Scan, totals: Totals}>} */
export const media = new Live("/media", ["library", "device"]);
export const scan = new Signal(/** @type {Scan | undefined} */ (undefined));

/** The id of the device that is the hub's own library, which holds the saved playlists. */
export const ownLibrary = () => media.value?.library;

effect(() => {
  scan.value = media.value?.scan;
});
onEvent("scan", (/** @type {Scan} */ news) => {
  scan.value = news;
  if (!news.isScanning) media.reload();
});
