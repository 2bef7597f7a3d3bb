// Buttons, switches and sliders.

import { h, show } from "../lib/dom.js";
import { coalesced } from "../lib/live.js";
import { effect, Signal } from "../lib/signals.js";
import { icon } from "./icons.js";
import { attempt } from "./toast.js";

/** @import { Attributes } from "../lib/dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * A click handler that shows its button as busy until `action` ends, and reports a failure.
 * @param {() => unknown} action
 * @param {{repeats?: boolean}} [habit] Whether a press counts while the last is unanswered, as one of Next must.
 */
export function acting(action, { repeats = false } = {}) {
  return async (/** @type {Event} */ event) => {
    const target = /** @type {HTMLElement} */ (event.currentTarget);
    if (target.classList.contains("busy") && !repeats) return;
    target.classList.add("busy");
    await attempt(action);
    target.classList.remove("busy");
  };
}

/**
 * @param {string | (() => string)} label
 * @param {() => unknown} action
 * @param {{icon?: IconName, primary?: boolean}} [look]
 */
export function button(label, action, look = {}) {
  const attributes = { onclick: acting(action), "data-primary": look.primary };
  return h("button.button", attributes, look.icon && icon(look.icon), label);
}

/**
 * @param {IconName | (() => IconName)} name
 * @param {string | (() => string)} label
 * @param {() => unknown} action
 * @param {Attributes} [attributes]
 */
export function iconButton(name, label, action, attributes = {}) {
  const drawing = typeof name === "function" ? show(name, icon) : icon(name);
  const onclick = acting(action, { repeats: true });
  return h("button.round", { "aria-label": label, title: label, onclick, ...attributes }, drawing);
}

/**
 * @param {string | (() => string)} label
 * @param {() => boolean} isOn
 * @param {(on: boolean) => unknown} set
 */
export function toggle(label, isOn, set) {
  const onclick = acting(() => set(!isOn()), { repeats: true });
  return h("button.switch", { role: "switch", "aria-label": label, "aria-checked": isOn, onclick });
}

/**
 * A switch for a setting that this browser keeps.
 * @param {string} label
 * @param {{value: boolean}} setting
 */
export const settingToggle = (label, setting) =>
  toggle(
    label,
    () => setting.value,
    (isOn) => {
      setting.value = isOn;
    },
  );

/**
 * The system's own list of choices.
 * @param {string} label
 * @param {{value: string, label: string}[]} options
 * @param {string} [chosen]
 * @param {(value: string) => unknown} [choose]
 */
export function select(label, options, chosen, choose) {
  const items = options.map(({ value, label }) => h("option", { value, selected: value === chosen }, label));
  const element = h("select.field", { "aria-label": label }, items);
  element.addEventListener("change", () => choose?.(element.value));
  return element;
}

/** How long a slider keeps the user's value, so that a device's late reports do not pull it back. */
const SETTLING = 1200;

/**
 * @typedef {object} SliderOptions
 * @property {string | (() => string)} label
 * @property {() => number} value
 * @property {(value: number) => Promise<unknown>} set
 * @property {() => number} [max] 100 if it is left out.
 * @property {number} [min]
 * @property {number} [step]
 * @property {() => boolean} [isDisabled]
 * @property {boolean} [onRelease] Set it only when the thumb is let go.
 * @property {(value: number) => string} [describe] The value in words.
 */

/**
 * @param {SliderOptions} options
 * @returns {{input: HTMLInputElement, shown: () => number, release: () => void}} `shown` is where the thumb is, also
 * during a drag. `release` has it follow `value` again at once.
 */
export function slider({ label, value, set, max = () => 100, min = 0, step = 1, isDisabled, onRelease, describe }) {
  /** @type {Signal<number | undefined>} */
  const held = new Signal(undefined);
  const shown = () => held.value ?? value();
  let timer = 0;
  const send = coalesced(() => attempt(() => set(shown())));
  const release = () => {
    held.value = undefined;
  };
  const settle = () => {
    clearTimeout(timer);
    timer = setTimeout(release, SETTLING);
  };
  const input = h("input.slider", {
    type: "range",
    min,
    max,
    step,
    disabled: isDisabled,
    "aria-label": label,
    "aria-valuetext": describe && (() => describe(shown())),
    "--filled": () => Math.min(1, (shown() - min) / (max() - min || 1)),
    oninput: () => {
      clearTimeout(timer);
      held.value = input.valueAsNumber;
      if (!onRelease) send();
    },
    onchange: async () => {
      if (onRelease) await send();
      settle();
    },
    // A drag that ends where it began is no change.
    onpointerup: settle,
    onpointercancel: settle,
  });
  effect(() => {
    max();
    input.value = String(shown());
  });
  return { input, shown, release };
}
