// How far films, episodes and books have been played.

import { api, path } from "../lib/api.js";
import { Live } from "../lib/live.js";
import { detached, effect, Signal } from "../lib/signals.js";
import { lastingID } from "./media.js";

/** @typedef {{library: string, id: string, position?: number, duration?: number, watched: boolean}} Progress */
/** @typedef {{library: string, id: string}} Named */

/** @type {Signal<Map<string, Progress>>} */
const byEntry = new Signal(new Map());
let isFollowed = false;

/** There may be thousands, and they are read again twice a minute during a film, so this waits until a page shows one. */
function follow() {
  isFollowed = true;
  /** @type {Live<Progress[]>} */
  const all = new Live("/progress", ["progress"]);
  effect(() => {
    byEntry.value = new Map(all.value?.map((progress) => [`${progress.library} ${progress.id}`, progress]));
  });
}

/** @param {Named} entry */
export function progressOf(entry) {
  if (!isFollowed) detached(follow);
  return byEntry.value.get(`${entry.library} ${lastingID(entry)}`);
}

/**
 * @param {Named} entry A film or an episode, or all in a season, a series or a book.
 * @param {boolean} watched
 */
export function setWatched({ library, id }, watched) {
  return api("POST", path`/devices/${library}/watched`, { ids: [id], watched });
}
