// The round pad: four arrows and OK to tap, and a surface to swipe on.

import { h } from "../../lib/dom.js";
import { keyButton } from "./keys.js";

/** @import { Keys } from "./keys.js" */

/** The pixels of travel for a swipe's first step, and for each further one. */
const [FIRST_STEP, NEXT_STEP] = [28, 110];

/** @param {Keys} keys */
export function pad(keys) {
  /** @type {{x: number, y: number} | undefined} */
  let origin;
  let hasSwiped = false;

  /** @param {PointerEvent} event */
  const onpointermove = (event) => {
    if (!origin || event.buttons === 0 || keys.isHolding) return;
    const [dx, dy] = [event.clientX - origin.x, event.clientY - origin.y];
    if (Math.hypot(dx, dy) < (hasSwiped ? NEXT_STEP : FIRST_STEP)) return;
    // Taking the pointer makes it leave the button under it, which then neither presses nor holds.
    element.setPointerCapture(event.pointerId);
    [origin, hasSwiped] = [{ x: event.clientX, y: event.clientY }, true];
    const [horizontal, vertical] = [dx > 0 ? "right" : "left", dy > 0 ? "down" : "up"];
    keys.press(Math.abs(dx) > Math.abs(dy) ? horizontal : vertical);
  };
  /** @param {PointerEvent} event */
  const onpointerdown = (event) => {
    [origin, hasSwiped] = [{ x: event.clientX, y: event.clientY }, false];
  };
  const onpointerup = () => {
    origin = undefined;
  };
  const names = /** @type {const} */ (["up", "left", "select", "right", "down"]);
  const element = h(
    "div.pad",
    { role: "group", "aria-label": "Direction pad", onpointerdown, onpointermove, onpointerup },
    names.map((name) => keyButton(keys, name)),
  );
  element.addEventListener("click", (event) => hasSwiped && event.detail > 0 && event.stopPropagation(), true);
  return element;
}
