// How a room plays in a group of the hub's: how much later than the others, and which side.

import { h, when } from "../../lib/dom.js";
import { coalesced } from "../../lib/live.js";
import { effect, Signal } from "../../lib/signals.js";
import { command } from "../../state/players.js";
import { button, select, slider } from "../../ui/controls.js";
import { attempt } from "../../ui/toast.js";

/** @import { Member } from "../../state/players.js" */

const LONGEST_DELAY = 2000;
export const SIDES = { both: "Both sides", left: "Left side", right: "Right side" };

/** @param {number} delay */
export const delayInWords = (delay) => (delay ? `${Math.abs(delay)} ms ${delay > 0 ? "later" : "earlier"}` : "0 ms");

/**
 * @param {() => Member} room
 * @param {() => Promise<void>} reload Brings `room` up to date.
 */
export function trimControls(room, reload) {
  return h("div.form.trim", {}, delayControls(room, reload), sideChoice(room));
}

/**
 * A slider to get close, and steps to finish by ear.
 * @param {() => Member} room
 * @param {() => Promise<void>} reload
 */
function delayControls(room, reload) {
  /** @type {Signal<number | undefined>} What the hub has not confirmed yet, so that quick steps add up. */
  const wanted = new Signal(undefined);
  const send = coalesced(async () => {
    const delay = wanted.value;
    await attempt(() => command(room().id, "group/trim", { delay }));
    await reload();
    if (wanted.value === delay) wanted.value = undefined;
  });
  /** @param {number} delay */
  const set = (delay) => {
    wanted.value = Math.max(-LONGEST_DELAY, Math.min(delay, LONGEST_DELAY));
    return send();
  };
  const { input, shown, release } = slider({
    label: () => `Delay of ${room().name}`,
    min: -LONGEST_DELAY,
    max: () => LONGEST_DELAY,
    value: () => wanted.value ?? room().delay,
    set,
    onRelease: true,
    describe: delayInWords,
  });
  /** @type {(text: string, label: string, delay: () => number) => HTMLElement} */
  const key = (text, label, delay) => {
    const onclick = () => {
      set(delay());
      release();
    };
    return h("button.button", { "aria-label": label, onclick }, text);
  };
  /** @param {number} by */
  const step = (by) => key(`${by > 0 ? "+" : "−"}${Math.abs(by)}`, delayInWords(by), () => shown() + by);
  const keys = [step(-10), step(-1), key("Reset", "Reset", () => 0), step(1), step(10)];
  const title = () => `Delay: ${delayInWords(shown())}`;
  return h("div", {}, h("label", {}, title, input), h("div.steps", {}, keys));
}

/** @param {() => Member} room */
function sideChoice(room) {
  const options = Object.entries(SIDES).map(([value, label]) => ({ value, label }));
  const choice = select(`${room().name} plays`, options, room().side, async (side) => {
    if (!(await attempt(() => command(room().id, "group/trim", { side })))) choice.value = room().side;
  });
  effect(() => {
    choice.value = room().side;
  });
  return h("label", {}, "Plays", choice);
}

/**
 * Makes a group of two a stereo pair, and undoes that.
 * @param {() => Member[]} members
 */
export function pairButtons(members) {
  /** @type {(left: Member, right: Member) => unknown} */
  const pair = (left, right) => command(right.id, "group/pair", { left: left.id });
  const onSide = (/** @type {string} */ wanted) => members().filter(({ side }) => side === wanted);
  const isPair = () => onSide("left").length === 1 && onSide("right").length === 1;
  const unpair = async () => {
    for (const { id } of members()) await command(id, "group/trim", { side: "both" });
  };
  const toggle = button(
    () => (isPair() ? "End the stereo pair" : "Make a stereo pair"),
    () => (isPair() ? unpair() : pair(members()[0], members()[1])),
  );
  const swap = when(isPair, () => button("Swap sides", () => pair(onSide("right")[0], onSide("left")[0])));
  return h("div.actions", { hidden: () => members().length !== 2 }, toggle, swap);
}
