// Copying text. A page on plain HTTP has no `navigator.clipboard`, so the text must be in a field.

import { h } from "../lib/dom.js";
import { iconButton } from "./controls.js";
import { toast } from "./toast.js";

/**
 * Works only during a tap or a key press.
 * @param {HTMLInputElement} field
 */
export function copyFrom(field) {
  field.select();
  if (!document.execCommand("copy")) {
    throw new Error("This browser did not copy it. It is selected, so copy it by hand.");
  }
}

/**
 * A labelled text with a button that copies it.
 * @param {string} label
 * @param {string} value
 */
export function copyField(label, value) {
  const field = h("input.field.token", { readonly: true, value });
  const copy = () => {
    copyFrom(field);
    toast(`${label} copied`);
  };
  return h("div.copyable", {}, h("label", {}, label, field), iconButton("copy", `Copy ${label}`, copy));
}
