// Short notices, which screen readers announce too.

import { ApiError } from "../lib/api.js";
import { h, withCommands } from "../lib/dom.js";

const shelf = h("div.toasts", { role: "status" });
document.body.append(shelf);
let timer = 0;

/**
 * @param {string} message
 * @param {{hint?: string, isError?: boolean}} [details]
 */
export function toast(message, { hint, isError = false } = {}) {
  const dismiss = () => shelf.replaceChildren();
  // An open sheet covers everything that is not inside it.
  const top = (isError && document.querySelector("dialog[open]")) || document.body;
  if (shelf.parentNode !== top) top.append(shelf);
  const text = [h("strong", {}, message), hint && h("span", {}, withCommands(hint))];
  shelf.replaceChildren(h("div.toast", { "data-error": isError, onclick: dismiss }, text));
  clearTimeout(timer);
  timer = setTimeout(dismiss, isError ? 9000 : 3000);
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
