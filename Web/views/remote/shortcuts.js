// The keyboard as a remote.

import { h, listenTo } from "../../lib/dom.js";
import { can } from "../../state/devices.js";
import { sheet } from "../../ui/sheet.js";

/** @import { Keys } from "./keys.js" */

/** @type {[caption: string, meaning: string, keys: Record<string, string>][]} */
const SHORTCUTS = [
  ["← ↑ ↓ →", "Move", { ArrowLeft: "left", ArrowUp: "up", ArrowDown: "down", ArrowRight: "right" }],
  ["Enter", "OK", { Enter: "select" }],
  ["Esc Backspace", "Back", { Escape: "back", Backspace: "back" }],
  ["H", "Home", { h: "home" }],
  ["Space", "Play or pause", { " ": "play" }],
  [", .", "Rewind, fast forward", { ",": "rewind", ".": "forward" }],
  ["R", "Replay", { r: "replay" }],
  ["I", "Options", { i: "info", "*": "info" }],
  ["- +", "Volume", { "-": "volume-down", "+": "volume-up", "=": "volume-up" }],
  ["M", "Mute", { m: "mute" }],
  ["T", "Type on the TV", {}],
  ["?", "This list", {}],
];
const BY_KEY = new Map(SHORTCUTS.flatMap(([, , keys]) => Object.entries(keys)));

/**
 * @param {Keys} keys
 * @param {() => unknown} startTyping
 */
export function useShortcuts(keys, startTyping) {
  listenTo(document, "keydown", (/** @type {KeyboardEvent} */ event) => {
    const target = /** @type {Element} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog, input, aside")) return;
    if (["Enter", " "].includes(event.key) && target.closest("a, button")) return;
    const pressed = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const key = BY_KEY.get(pressed);
    if (pressed === "t" && can(keys.device, "text")) startTyping();
    else if (!can(keys.device, "keys")) return;
    else if (pressed === "?") listShortcuts(keys.device);
    else if (!key) return;
    else if (!event.repeat) keys.press(key);
    else if (!keys.isHolding) keys.hold(key);
    event.preventDefault();
  });
  listenTo(document, "keyup", () => keys.release());
  listenTo(window, "blur", () => keys.release());
}

/** @param {string} device */
export function listShortcuts(device) {
  const caps = (/** @type {string} */ caption) => caption.split(" ").map((cap) => h("kbd", {}, cap));
  const offered = SHORTCUTS.filter(([caption]) => caption !== "T" || can(device, "text"));
  const lines = offered.flatMap(([caption, meaning]) => [h("dt", {}, caps(caption)), h("dd", {}, meaning)]);
  return sheet("Keyboard shortcuts", () => h("dl.shortcuts", {}, lines));
}
