// Moves a row of a long list by dragging its handle, or with the arrow keys on it.

import { h } from "../lib/dom.js";
import { icon } from "./icons.js";
import { indexOf, ROW_HEIGHT } from "./long-list.js";
import { attempt } from "./toast.js";

/** @import { LongList } from "./long-list.js" */
/** @typedef {(from: number, to: number) => Promise<unknown>} Move Settles once the list shows the new order. */

/** Within this many pixels of the top or the bottom, a drag scrolls the list. */
const EDGE = 70;

/** @type {WeakMap<LongList<any>, Promise<unknown>>} */
const lastMoves = new WeakMap();

/**
 * @param {LongList<any>} list
 * @param {string} title
 * @param {Move} move
 */
export function reorderHandle(list, title, move) {
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    // The repeats of a held key would pile up, and move the row on after its release.
    if (event.repeat && list.element.matches(".reordering")) return;
    inTurn(list, () => moveFocused(list, step, move));
  };
  const label = { "aria-label": `Move ${title}`, title: "Drag, or press the up and down arrows" };
  const onpointerdown = (/** @type {PointerEvent} */ event) => event.button === 0 && drag(event, list, move);
  return h("button.round.handle", { ...label, onkeydown, onpointerdown }, icon("grip"));
}

/**
 * Runs `work` once the list's earlier moves have settled.
 * @param {LongList<any>} list
 * @param {() => Promise<void>} work
 */
function inTurn(list, work) {
  lastMoves.set(list, Promise.resolve(lastMoves.get(list)).then(work, work));
}

/**
 * @param {LongList<any>} list
 * @param {number} step
 * @param {Move} move
 */
async function moveFocused(list, step, move) {
  const handle = list.element.querySelector(".handle:focus");
  if (!handle || list.element.matches(".reordering")) return;
  const from = indexOf(handle);
  const to = from + step;
  if (to < 0 || to >= list.total) return;
  list.element.classList.add("reordering");
  if (await attempt(() => move(from, to))) list.focus(to, ".handle");
  list.element.classList.remove("reordering");
}

/**
 * @param {PointerEvent} start
 * @param {LongList<any>} list
 * @param {Move} move
 */
function drag(start, list, move) {
  const { element, scroller } = list;
  const cell = /** @type {Element} */ (start.target).closest("li");
  if (!cell || !scroller || element.matches(".reordering")) return;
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

  /** @param {boolean} isMeant False when the browser took the pointer away. */
  const drop = async (isMeant) => {
    if (isMeant) {
      shift();
      cell.style.translate = `0 ${(to - from) * ROW_HEIGHT}px`;
      if (to !== from) await attempt(() => move(from, to));
    }
    element.classList.remove("reordering");
    cell.classList.remove("dragged");
    for (const other of cells()) other.style.translate = "";
  };

  const listeners = new AbortController();
  /** @param {PointerEvent} event */
  const onPointer = (event) => {
    if (event.pointerId !== start.pointerId) return;
    pointerY = event.clientY;
    if (event.type === "pointermove") return;
    listeners.abort();
    cancelAnimationFrame(frame);
    inTurn(list, () => drop(event.type === "pointerup"));
  };
  for (const name of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
    addEventListener(name, onPointer, { signal: listeners.signal });
  }
  start.preventDefault();
  element.classList.add("reordering");
  cell.classList.add("dragged");
  follow();
}
