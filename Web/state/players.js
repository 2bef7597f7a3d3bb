// What each room is playing, which rooms play together, and which one this browser controls.

import { api, path } from "../lib/api.js";
import { dotted } from "../lib/format.js";
import { Live } from "../lib/live.js";
import { derived, Signal } from "../lib/signals.js";
import { can, chosenDevice, deviceWith, stateOfEach } from "./devices.js";
import { listeningRooms } from "./listening.js";

/** @typedef {"audio" | "video" | "image" | "radio"} MediaKind */
/** @typedef {{title: string, artist?: string, album?: string, kind: MediaKind, duration?: number, artwork?: string}} Track */
/** @typedef {{number: number, label: string, selected: boolean}} TrackEntry A sound track, or subtitles. */

/**
 * @typedef {object} Status What the device does not tell is null.
 * @property {"playing" | "paused" | "stopped" | "buffering" | "unknown"} state
 * @property {string?} title
 * @property {string?} artist
 * @property {string?} album
 * @property {string?} uri
 * @property {MediaKind?} kind
 * @property {string?} artwork
 * @property {number?} position
 * @property {number?} duration
 * @property {boolean} canSeek
 * @property {number?} volume
 * @property {boolean?} muted
 * @property {boolean?} shuffle
 * @property {"off" | "all" | "one" | null} repeats
 * @property {boolean?} gapless
 * @property {Track?} next
 * @property {number?} queueIndex
 * @property {number?} queueLength
 * @property {string?} queueVersion
 * @property {{step: number, action: "replace" | "clear" | "remove"}} [undo] What can be brought back.
 * @property {{method: string, summary: string, reason: string?}?} delivery
 * @property {{audio: TrackEntry[], subtitles: TrackEntry[]}?} tracks
 * @property {string?} problem
 * @property {number} heardAt By this browser's clock.
 */

/** @type {(id: string) => Promise<Status>} */
const read = (id) => api("GET", path`/devices/${id}/status`);

/** @type {(status: Status) => Status} */
const stamp = (status) => ({ ...status, heardAt: Date.now() });

/** @type {(id: string) => Status | undefined} */
export const statusOf = stateOfEach("play", read, "playback", (news) => news.status, stamp);

/** @param {string} id */
export const isPlaying = (id) => ["playing", "buffering"].includes(statusOf(id)?.state ?? "");

/**
 * @typedef {object} Member
 * @property {string} id
 * @property {string} name
 * @property {"exact" | "near"} sync
 * @property {number} delay How many milliseconds later than the others it plays.
 * @property {"both" | "left" | "right"} side
 * @property {string?} follows The room of its own make through which it is in one of the hub's groups.
 * @property {string?} problem Why it is not playing along.
 */

/** @typedef {{family: string, members: Member[]}} Group The leader is the first member. */

/** The family of the groups that the hub plays to itself. The others are kept by rooms of one make. */
export const HUB_FAMILY = "hub";

/** @type {Live<Group[]>} */
const groups = new Live("/rooms", ["rooms", "device", "device-removed"]);

/** @param {string} id */
export const groupOf = (id) => groups.value?.find((group) => group.members.some((member) => member.id === id));

/**
 * The ids of a room's group, its own among them.
 * @param {string} id
 */
export const matesOf = (id) => groupOf(id)?.members.map((member) => member.id) ?? [id];

/** @param {string} id */
export const isGrouped = (id) => matesOf(id).length > 1;

/** @param {string} id */
export function canBeGrouped(id) {
  const isAble = can(id, "group") || can(id, "sync") || (can(id, "live") && can(id, "audio"));
  return isGrouped(id) || (isAble && Boolean(deviceWith(id)?.online));
}

/**
 * The room that stands for a room's group: its leader, or while that is away the first that is there.
 * @param {string} id
 */
export function frontOf(id) {
  const listed = matesOf(id).flatMap((mate) => deviceWith(mate) ?? []);
  return listed.find(({ online }) => online) ?? listed.at(0);
}

const room = chosenDevice("player", ({ id }) => isPlaying(id));
export const { choose: chooseRoom, isGuess: roomIsGuess } = room;

/** The room being controlled. A group plays on without it, and is then controlled through another. */
export const currentRoom = derived(() => {
  const chosen = room.current();
  const front = chosen && !chosen.online ? frontOf(chosen.id) : undefined;
  return front?.online ? front : chosen;
});

/**
 * A room's name, with the number of rooms that play along.
 * @param {string} id
 */
export function roomName(id) {
  const others = matesOf(id).length - 1;
  return `${deviceWith(id)?.name ?? ""}${others > 0 ? ` + ${others}` : ""}`;
}

/**
 * The TV's sound that a room plays, by itself or through its group.
 * @param {string} id
 */
export function tvSoundIn(id) {
  return listeningRooms().find((room) => matesOf(id).includes(room.id));
}

/**
 * What a room is playing, as a heading and a line below it.
 * @param {string} id
 */
export function headline(id) {
  if (!deviceWith(id)?.online) return { title: "Away", detail: "Switched off, or not on the network" };
  const tv = deviceWith(tvSoundIn(id)?.tv);
  if (tv) return { title: tv.name, detail: "The TV's sound" };
  const status = statusOf(id);
  const title = status?.title ?? (status && status.state !== "stopped" ? "Playing from elsewhere" : "Nothing playing");
  return { title, detail: dotted(status?.artist, status?.album) };
}

/** The hub tells a position only when it jumps, so this clock moves it on in between. */
export const now = new Signal(Date.now());
setInterval(() => {
  if (!document.hidden) now.value = Date.now();
}, 500);

/**
 * In seconds.
 * @param {string} id
 */
export function positionOf(id) {
  const status = statusOf(id);
  if (status?.position == null) return 0;
  const elapsed = status.state === "playing" ? Math.max(0, now.value - status.heardAt) / 1000 : 0;
  return Math.min(status.position + elapsed, status.duration || Number.POSITIVE_INFINITY);
}

/** Whether this page has controlled a player. Until then it leaves the phone's own sound alone. */
export const hasControlled = new Signal(false);

/**
 * Sends a player a command. Its effect comes back as an event.
 * @param {string} id
 * @param {string} name The end of its route, such as `pause` or `queue/clear`.
 * @param {object} [body]
 */
export function command(id, name, body) {
  hasControlled.value = true;
  // The likeliest room would otherwise change under the user as soon as this one paused.
  if (currentRoom()?.id === id) chooseRoom(id);
  return api("POST", `${path`/devices/${id}`}/${name}`, body);
}
