// What stands in for a reply of the hub while it loads, when it fails and when it is empty.

import { show } from "../lib/dom.js";
import { button } from "./controls.js";
import { emptyState, spinner } from "./parts.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Live } from "../lib/live.js" */
/** @import { Pages } from "../lib/pages.js" */

/**
 * @param {string} reason
 * @param {() => unknown} retry
 */
export const didNotLoad = (reason, retry) =>
  emptyState("alert", "That did not load", reason, button("Try again", retry));

/**
 * @param {Pages<any>} pages
 * @param {() => Child | Child[]} full
 * @param {() => Child | Child[]} empty
 */
export function listing(pages, full, empty) {
  const count = {
    get value() {
      return pages.total;
    },
    get error() {
      return pages.error;
    },
    reload: () => pages.refresh(),
  };
  return loaded(count, (total) =>
    show(
      () => total() > 0,
      (isFull) => (isFull ? full() : empty()),
    ),
  );
}

/**
 * Builds a view once a reply is here. The view follows later replies by itself.
 * @template T
 * @param {Pick<Live<T>, "value" | "error"> & {reload: () => unknown}} live
 * @param {(value: () => T) => Child | Child[]} build
 */
export function loaded(live, build) {
  const stage = () => {
    const { value, error } = live;
    // While the hub is away, its own notice says so and what was read stays.
    if (error && !(value && error.kind === "away")) return { reason: error.words };
    return value === undefined ? "loading" : "here";
  };
  return show(stage, (now) => {
    if (typeof now === "object") return didNotLoad(now.reason, live.reload);
    return now === "here" ? build(() => /** @type {T} */ (live.value)) : spinner();
  });
}
