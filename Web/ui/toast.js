// Short notices, which screen readers announce too.

import { ApiError } from "../lib/api.js";
import { h, withCommands } from "../lib/dom.js";

const shelf = h("div.toasts", { role: "status" });
document.body.append(shelf);
let timer = 0;

/** @typedef {{label: string, run: () => unknown}} Offer A button beside the message. */

/**
 * @param {string} message
 * @param {{hint?: string, isError?: boolean, offer?: Offer}} [details]
 */
export function toast(message, { hint, isError = false, offer } = {}) {
  const dismiss = () => shelf.replaceChildren();
  // An open sheet covers everything that is not inside it.
  const top = (isError && document.querySelector("dialog[open]")) || document.body;
  if (shelf.parentNode !== top) top.append(shelf);
  const text = h("div", {}, h("strong", {}, message), hint && h("span", {}, withCommands(hint)));
  const button = offer && h("button", { onclick: () => attempt(offer.run) }, offer.label);
  shelf.replaceChildren(h("div.toast", { "data-error": isError, onclick: dismiss }, text, button));
  clearTimeout(timer);
  timer = setTimeout(dismiss, isError || offer ? 9000 : 3000);
}

/** @param {unknown} error */
export function report(error) {
  if (!(error instanceof Error)) return;
  toast(error.message, { hint: error instanceof ApiError ? error.hint : undefined, isError: true });
  // The language's own errors are faults of this app, and belong in the console too.
  if (error instanceof TypeError || error instanceof ReferenceError) reportError(error);
}

/**
 * Does what the user asked for, and tells them if it fails.
 * @param {() => unknown} action
 * @returns {Promise<boolean>} Whether it worked.
 */
export async function attempt(action) {
  try {
    await action();
    return true;
  } catch (error) {
    report(error);
    return false;
  }
}
