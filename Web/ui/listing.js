// What stands in for a list while it loads, when it fails and when it is empty.

import { h, show } from "../lib/dom.js";
import { button } from "./controls.js";
import { emptyState } from "./parts.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Pages } from "../lib/pages.js" */

/**
 * @param {Pages<any>} pages
 * @param {() => Child | Child[]} full
 * @param {() => Child | Child[]} empty
 */
export function listing(pages, full, empty) {
  const stage = () => {
    const { total, error } = pages;
    // While the hub is away, its own notice says so and what was read stays.
    if (error && !(total && error.kind === "away")) return { message: error.message, hint: error.hint };
    if (total === undefined) return "loading";
    return total > 0 ? "full" : "empty";
  };
  return show(stage, (now) => {
    if (now === "loading") return h("div.loading", { role: "progressbar", "aria-label": "Loading" });
    if (typeof now === "string") return now === "full" ? full() : empty();
    const retry = button("Try again", () => pages.refresh());
    return emptyState("alert", "That did not load", `${now.message} ${now.hint ?? ""}`, retry);
  });
}
