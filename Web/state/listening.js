// Who listens to each TV's sound, and in which rooms it plays.

import { api, path } from "../lib/api.js";
import { devicesThatCan, stateOfEach } from "./devices.js";

/**
 * @typedef {object} ListeningRoom
 * @property {string} id The player's.
 * @property {string} name
 * @property {number} [latency] In milliseconds, once it has been measured.
 * @property {string} [warning] Set while it plays later than the TV's picture can wait.
 */

/**
 * @typedef {object} ListeningStatus
 * @property {number} listeners Browsers, commands and rooms.
 * @property {ListeningRoom[]} rooms
 * @property {number} offset The user's adjustment of the lip sync, in milliseconds.
 * @property {string} [problem] Why the sound last stopped, if it failed.
 */

/** @type {(tv: string) => Promise<ListeningStatus>} */
const read = (tv) => api("GET", path`/devices/${tv}/listening`);

/** @type {(tv: string) => ListeningStatus | undefined} */
export const listeningTo = stateOfEach("listen", read, "listening", (news) => news);

/** @param {string} tv */
export const roomsHearing = (tv) => listeningTo(tv)?.rooms ?? [];

/** Every room that plays a TV's sound, with that TV's id. */
export function listeningRooms() {
  return devicesThatCan("listen").flatMap(({ id }) => roomsHearing(id).map((room) => ({ ...room, tv: id })));
}

/**
 * Starts or stops a TV's sound in a room. The effect comes back as an event.
 * @param {string} tv
 * @param {string} room
 * @param {boolean} isOn
 */
export function setListening(tv, room, isOn) {
  return api(isOn ? "PUT" : "DELETE", path`/devices/${tv}/listening/rooms/${room}`);
}
