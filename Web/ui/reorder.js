// Moves a row of a long list by dragging its handle, or with the arrow keys on it.

import { followPointer, h } from "../lib/dom.js";
import { icon } from "./icons.js";
import { ROW_HEIGHT } from "./list-layout.js";
import { indexOf } from "./long-list.js";

/** @import { ListEdits } from "./list-edits.js" */
/** @import { LongList } from "./long-list.js" */

/** Within this many pixels of the top or the bottom, a drag scrolls the list. */
const EDGE = 70;

/**
 * @param {LongList<any>} list
 * @param {string} title
 * @param {ListEdits} edits
 */
export function reorderHandle(list, title, edits) {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const from = indexOf(event.target);
    const to = from + step;
    if (to < 0 || to >= list.total || list.element.matches(".reordering")) return;
    edits.move(from, to);
    // After the row that it left has taken the focus back.
    queueMicrotask(() => list.focus(to, ".handle"));
  };
  const label = { "aria-label": `Move ${title}`, title: "Drag, or press the up and down arrows" };
  const onpointerdown = (/** @type {PointerEvent} */ event) => event.button === 0 && drag(event, list, edits);
  return h("button.round.handle", { ...label, onkeydown, onpointerdown }, icon("grip"));
}

/**
 * @param {PointerEvent} start
 * @param {LongList<any>} list
 * @param {ListEdits} edits
 */
function drag(start, list, edits) {
  const { element, scroller } = list;
  const cell = /** @type {Element} */ (start.target).closest("li");
  if (!cell || !scroller || element.matches(".reordering")) return;
  const release = edits.hold();
  const cells = () => /** @type {HTMLElement[]} */ ([...element.children]);
  const from = indexOf(cell);
  const grabbedAt = start.clientY - element.getBoundingClientRect().top;
  let [pointerY, to, frame] = [start.clientY, from, 0];

  const shift = () => {
    const travel = pointerY - element.getBoundingClientRect().top - grabbedAt;
    const offset = Math.max(-from * ROW_HEIGHT, Math.min((list.total - 1 - from) * ROW_HEIGHT, travel));
    to = from + Math.round(offset / ROW_HEIGHT);
    for (const other of cells()) {
      const index = indexOf(other);
      const rows = index > from && index <= to ? -1 : index < from && index >= to ? 1 : 0;
      other.style.translate = `0 ${other === cell ? offset : rows * ROW_HEIGHT}px`;
    }
  };
  const follow = () => {
    const { top, bottom } = scroller.getBoundingClientRect();
    const overshoot = Math.max(0, pointerY - bottom + EDGE) - Math.max(0, top + EDGE - pointerY);
    if (pointerY !== start.clientY) scroller.scrollTop += overshoot / 3;
    shift();
    frame = requestAnimationFrame(follow);
  };

  /** @param {PointerEvent} event */
  const track = (event) => {
    pointerY = event.clientY;
  };
  /** @type {(event: PointerEvent, isMeant: boolean) => void} */
  const drop = (event, isMeant) => {
    track(event);
    cancelAnimationFrame(frame);
    shift();
    element.classList.remove("reordering");
    cell.classList.remove("dragged");
    for (const other of cells()) other.style.translate = "";
    if (isMeant && to !== from) edits.move(from, to);
    release();
  };

  followPointer(start, track, drop);
  start.preventDefault();
  element.classList.add("reordering");
  cell.classList.add("dragged");
  follow();
}
