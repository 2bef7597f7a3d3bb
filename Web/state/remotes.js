// What each TV is doing, and which one the remote points at.

import { api, path, ROOT } from "../lib/api.js";
import { dotted } from "../lib/format.js";
import { chosenDevice, deviceWith, stateOfEach } from "./devices.js";

/** @typedef {{id: string, name: string, isInput: boolean}} App */

/**
 * @typedef {object} RemoteState
 * @property {"on" | "standby" | "unknown"} power
 * @property {App} [app] Left out on the home screen.
 * @property {boolean} [appIsUnknown]
 * @property {string} [screensaver]
 * @property {{number: string, name?: string, program?: string}} [channel]
 * @property {{state: string, position?: number, duration?: number}} [playback]
 * @property {number} [volume]
 * @property {boolean} [muted]
 * @property {{text: string, maximumLength?: number, masked: boolean}} [textField]
 * @property {boolean} canFindRemote
 * @property {string} [problem]
 */

/** @type {(id: string) => Promise<RemoteState>} */
const read = (id) => api("GET", path`/devices/${id}/remote`);

/** @type {(id: string) => RemoteState | undefined} */
export const remoteState = stateOfEach("state", read, "remote", (news) => news.state);
export const { current: currentTV, choose: chooseTV } = chosenDevice("remote");

/** @param {string} id */
export function togglePower(id) {
  return api("POST", path`/devices/${id}/power`, { on: !isSwitchedOn(id) });
}

/** @param {string} id */
export const isSwitchedOn = (id) => remoteState(id)?.power === "on";

/**
 * What a TV is showing, in a few words.
 * @param {string} id
 */
export function showing(id) {
  if (!deviceWith(id)?.online) return "Away";
  const state = remoteState(id);
  if (state?.power === "standby") return "Standby";
  if (state?.power !== "on") return "Connected";
  if (state.screensaver) return "Screen saver";
  if (state.appIsUnknown) return "App unknown";
  const { channel, app } = state;
  return channel ? dotted(channel.name ?? channel.number, channel.program) : (app?.name ?? "Home screen");
}

/**
 * @param {string} id
 * @param {App} app
 */
export const appIconPath = (id, app) => ROOT + path`/devices/${id}/apps/${app.id}/icon`;
