// Choices that belong to this browser. Where storage is refused, they last until the page closes.

import { detached, effect, Signal } from "./signals.js";

/**
 * @template {string | number | boolean} T
 * @param {string} name
 * @param {T} initial
 * @returns {Signal<T extends string ? string : T extends number ? number : boolean>}
 */
export function preference(name, initial) {
  const signal = new Signal(/** @type {any} */ (initial));
  try {
    const saved = JSON.parse(localStorage.getItem(name) ?? "null");
    if (typeof saved === typeof initial) signal.value = saved;
  } catch {}
  detached(() =>
    effect(() => {
      const text = JSON.stringify(signal.value);
      try {
        localStorage.setItem(name, text);
      } catch {}
    }),
  );
  return signal;
}
