// Which players suit what the user has chosen to play.

import { can } from "../../state/devices.js";

/** @typedef {string | null | undefined} Kind A kind of media. Anything else, such as a folder, suits every player. */

/**
 * A player without a picture still plays a video's sound.
 * @param {string} id
 * @param {Kind} kind
 */
export function takes(id, kind) {
  if (kind === "image") return can(id, "photos");
  if (kind === "video") return can(id, "video") || can(id, "audio");
  return can(id, kind === "audio" || kind === "radio" ? "audio" : "play");
}

/**
 * Whether a player can play any of these. With none, nothing is known against it.
 * @param {string} id
 * @param {Kind[]} kinds
 */
export const suits = (id, kinds) => kinds.length === 0 || kinds.some((kind) => takes(id, kind));

/**
 * What would be lost of these on a player that suits them, in a few words.
 * @param {string} id
 * @param {Kind[]} kinds
 */
export function shortfall(id, kinds) {
  if (kinds.includes("video") && !can(id, "video")) return "Only the sound will play";
  const refused = kinds.find((kind) => !takes(id, kind));
  return refused ? `Without the ${refused === "image" ? "photos" : "music"}` : undefined;
}
