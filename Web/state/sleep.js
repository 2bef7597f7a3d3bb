// The rooms' sleep timers.

import { span } from "../lib/format.js";
import { Live } from "../lib/live.js";
import { effect, Signal } from "../lib/signals.js";
import { now } from "./players.js";

/** @type {Live<{device: string, remaining: number?}[]>} */
const timers = new Live("/sleep-timers", ["sleep-timers"]);

/** @type {Signal<Map<string, number?>>} When each room sleeps, by this browser's clock. Null for its track's end. */
const deadlines = new Signal(new Map());
effect(() => {
  const deadline = (/** @type {number?} */ remaining) => (remaining === null ? null : Date.now() + remaining * 1000);
  deadlines.value = new Map(timers.value?.map(({ device, remaining }) => [device, deadline(remaining)]));
});

/** @param {string} id */
export const sleepsAtTheEnd = (id) => deadlines.value.get(id) === null;

/**
 * When a room sleeps, such as "in 29 min". Undefined if it has no timer.
 * @param {string} id
 */
export function sleepTime(id) {
  const deadline = deadlines.value.get(id);
  if (deadline === undefined) return;
  return deadline === null ? "at the end" : `in ${span((deadline - now.value) / 1000)}`;
}
