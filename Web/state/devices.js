// The devices that the hub knows, kept up to date.

import { api } from "../lib/api.js";
import { onEvent, session } from "../lib/connection.js";
import { Live } from "../lib/live.js";
import { preference } from "../lib/preferences.js";
import { derived, effect, Signal } from "../lib/signals.js";

/** @typedef {"remote" | "player" | "library" | "screen"} Role */

/**
 * @typedef {"play" | "audio" | "video" | "photos" | "live" | "seek" | "gapless" | "queue" | "links" | "volume"
 *   | "group" | "groupVolume" | "sync" | "sources" | "keys" | "text" | "power" | "apps" | "channels" | "state"
 *   | "listen" | "browse" | "watch" | "screenPage" | "inspect" | "password"} Feature
 */

/**
 * @typedef {object} Device
 * @property {string} id
 * @property {string} name
 * @property {string} address
 * @property {boolean} online
 * @property {Role[]} roles
 * @property {Feature[]} features One that is away keeps those that it last had.
 * @property {string} [model]
 * @property {boolean} simulated
 * @property {boolean} isDefault
 * @property {string} lastSeen
 * @property {string} [problem] Why the hub cannot play on it.
 */

/** @type {Live<Device[]>} */
const list = new Live("/devices", ["device", "device-removed"]);

export const devicesAreKnown = () => list.value !== undefined;

/** Those that are online come first, then by name. */
export const devices = derived(() =>
  [...(list.value ?? [])].sort((a, b) => Number(b.online) - Number(a.online) || a.name.localeCompare(b.name)),
);

/** @param {...Role} roles */
export const devicesAs = (...roles) => devices().filter((device) => roles.some((role) => device.roles.includes(role)));

/** @param {string | undefined} id */
export const deviceWith = (id) => devices().find((device) => device.id === id);

/**
 * A browser tab is a device only while it is open, so the hub sets nothing up for one.
 * @param {Device | undefined} device
 */
export const isLasting = (device) => device?.model !== "Browser";

/**
 * @param {string | undefined} id
 * @param {Feature} feature
 */
export const can = (id, feature) => deviceWith(id)?.features.includes(feature) ?? false;

/** @param {...Feature} features All are needed. */
export const devicesThatCan = (...features) =>
  devices().filter((device) => features.every((feature) => device.features.includes(feature)));

/**
 * The device of one role that this browser is using: the one last chosen, or else the likeliest.
 * @param {Role} role
 * @param {(device: Device) => boolean} [isLikely] Decides between devices when there is no default.
 */
export function chosenDevice(role, isLikely = () => false) {
  const choice = preference(role, "");
  const current = derived(() => {
    const all = devicesAs(role);
    const chosen = all.find((device) => device.id === choice.value);
    return chosen ?? all.find((device) => device.isDefault) ?? all.find(isLikely) ?? all.at(0);
  });
  /** @param {string} id */
  const choose = (id) => {
    choice.value = id;
  };
  /** Whether `current` is only a guess among several. */
  const isGuess = () => {
    const device = current();
    const isMeant = device && (device.id === choice.value || device.isDefault || isLikely(device));
    return !isMeant && devicesAs(role).filter(({ online }) => online).length > 1;
  };
  return { current, choose, isGuess };
}

/**
 * One value for each device with a feature, read as the device comes online and then kept up to date by an event.
 * @template Value
 * @param {Feature} feature
 * @param {(id: string) => Promise<Value>} read
 * @param {string} event Its data has `device`.
 * @param {(news: any) => Value} unwrap Finds the value in that data.
 * @param {(value: Value) => Value} [adapt]
 */
export function stateOfEach(feature, read, event, unwrap, adapt = (value) => value) {
  /** @type {Map<string, Signal<Value | undefined>>} */
  const signals = new Map();
  /** @param {string} id */
  const signalOf = (id) => {
    const signal = signals.get(id) ?? new Signal(/** @type {Value | undefined} */ (undefined));
    signals.set(id, signal);
    return signal;
  };
  /** @type {Map<string, Promise<unknown>>} The reading that still counts. A later one, or an event, is newer. */
  const readings = new Map();
  /** @param {string} id */
  const refresh = async (id) => {
    const reading = read(id).catch(() => undefined);
    readings.set(id, reading);
    const value = await reading;
    if (value && readings.get(id) === reading) signalOf(id).value = adapt(value);
  };
  onEvent(event, (news) => {
    readings.delete(news.device);
    signalOf(news.device).value = adapt(unwrap(news));
  });
  let seen = new Set();
  effect(() => {
    const online = devicesThatCan(feature).filter((device) => device.online);
    const before = seen;
    seen = new Set(online.map(({ id }) => session.value + id));
    for (const { id } of online) if (!before.has(session.value + id)) refresh(id);
  });
  return (/** @type {string} */ id) => (deviceWith(id)?.online ? signalOf(id).value : undefined);
}

/**
 * @param {Device} device
 * @returns {import("../ui/icons.js").IconName}
 */
export function deviceIcon({ roles }) {
  if (roles.includes("remote")) return "tv";
  if (roles.includes("player") || roles.length === 0) return "speaker";
  return roles.includes("screen") ? "screen" : "library";
}

/** Asks the network again, trying every address too. What answers appears by itself. */
export function searchForDevices() {
  return api("POST", "/search-devices", { scan: true });
}
