// The household's favourites, and what it has played.

import { api, path } from "../lib/api.js";
import { Live } from "../lib/live.js";
import { lastingID } from "./media.js";

/**
 * @typedef {object} Pick Something that can be played again.
 * @property {number} id
 * @property {string} title
 * @property {string} [artist]
 * @property {import("../views/library/entries.js").Entry["kind"] | "link"} kind
 * @property {import("../views/library/entries.js").Entry["category"]} [category]
 * @property {string} [artwork]
 * @property {string} [library]
 * @property {string} [entry]
 * @property {number} [station]
 * @property {string} [url]
 */

/** @type {Live<Pick[]>} The latest first. */
export const favourites = new Live("/favourites", ["favourites", "stations"]);
/** @type {Live<Pick[]>} The latest first. */
export const recentlyPlayed = new Live("/history", ["history", "stations"]);

/** @param {{library: string, id: string}} entry */
export function favouriteEntry(entry) {
  return favourites.value?.find((pick) => pick.library === entry.library && pick.entry === lastingID(entry));
}

/**
 * Removes a favourite, or else makes one.
 * @param {Pick | undefined} present
 * @param {{source?: object, device?: string}} wanted As the route takes it.
 */
export function toggleFavourite(present, wanted) {
  return present ? api("DELETE", path`/favourites/${present.id}`) : api("POST", "/favourites", wanted);
}
