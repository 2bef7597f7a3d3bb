// A field that searches as one types.

import { h } from "../lib/dom.js";
import { onCleanup } from "../lib/signals.js";
import { icon } from "./icons.js";

/**
 * @param {object} options
 * @param {string} options.label
 * @param {string | (() => string)} options.placeholder
 * @param {string | undefined} options.value
 * @param {(text: string) => void} options.search
 * @param {number} [options.pause] The milliseconds without a key after which it searches.
 */
export function searchField({ label, placeholder, value, search, pause = 140 }) {
  let timer = 0;
  onCleanup(() => clearTimeout(timer));
  const input = h("input.field", {
    type: "search",
    value,
    maxlength: 100,
    "aria-label": label,
    "aria-keyshortcuts": "/",
    placeholder,
    autocomplete: "off",
    enterkeyhint: "search",
    oninput: () => {
      clearTimeout(timer);
      timer = setTimeout(() => search(input.value.trim()), pause);
    },
  });
  return h("div.search", { role: "search" }, icon("search"), input);
}
