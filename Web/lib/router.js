// The address after `#` names the page, so that Back, bookmarks and reloading work.

import { query } from "./api.js";
import { Signal } from "./signals.js";

/** `at` tells one visit from the next, since `amend` may have changed the page in between. */
function read() {
  const [page, values] = location.hash.startsWith("#/") ? location.hash.slice(2).split("?") : [];
  return { page: page || "home", query: Object.fromEntries(new URLSearchParams(values)), at: performance.now() };
}

export const route = new Signal(read());
let hasMoved = false;
/** That of the page that is drawn. The address changes a moment before the page does. */
let drawnHash = location.hash;
addEventListener("hashchange", () => {
  hasMoved = true;
  drawnHash = location.hash;
  route.value = read();
});

/**
 * @param {string} page
 * @param {Record<string, string | undefined>} [values]
 */
export const link = (page, values = {}) => `#/${page}${query(values)}`;

/** @param {string} address From `link`. */
export function go(address) {
  location.hash = address;
}

/**
 * Goes back a page.
 * @param {string} otherwise Where to go if the app was opened at this one.
 */
export function back(otherwise) {
  if (hasMoved) history.back();
  else redirect(otherwise);
}

/**
 * Goes on to another page, and leaves no step for Back to this one.
 * @param {string} address
 */
export function redirect(address) {
  location.replace(address);
}

/**
 * Notes a change within the page, such as a search, with no step for Back and without building the page again.
 * @param {string} address
 */
export function amend(address) {
  // A timer of a page that is being left may still fire, and would put the user back on it.
  if (location.hash !== drawnHash) return;
  history.replaceState(history.state, "", address);
  drawnHash = location.hash;
}

/** @type {Map<number, number>} */
const offsets = new Map();

/**
 * Brings a page back to where it was left when Back leads to it.
 * @param {HTMLElement} scroller
 */
export function keepScroll(scroller) {
  /** @type {number} */
  const visit = history.state?.visit ?? Math.random();
  history.replaceState({ visit }, "");
  const wanted = offsets.get(visit) ?? 0;
  const deadline = performance.now() + 5000;
  // The page is too short until its contents have arrived.
  const restore = () => {
    if (scroller.scrollHeight - scroller.clientHeight >= wanted - 1) scroller.scrollTop = wanted;
    else if (performance.now() < deadline) requestAnimationFrame(restore);
  };
  if (wanted > 0) requestAnimationFrame(restore);
  scroller.addEventListener("scroll", () => offsets.set(visit, scroller.scrollTop), { passive: true });
}
