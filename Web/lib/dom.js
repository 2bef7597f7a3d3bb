// Builds elements. Strings only ever become text nodes and attribute values, so nothing from a device can be markup.

import { derived, detached, effect, onCleanup, Signal, untracked } from "./signals.js";

/** @typedef {string | number | boolean | null | undefined} Plain */
/** @typedef {Node | Plain | (() => Plain)} Child A function gives text that is kept up to date. */
/** @typedef {Record<string, Plain | ((event: any) => unknown)>} Attributes */

/**
 * Makes an element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag | `${Tag}.${string}`} selector A tag and its classes, such as `p.note`.
 * @param {Attributes} [attributes] `on…` are listeners and `--…` are CSS variables. Other functions are followed.
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(/** @type {Tag} */ (tag));
  if (classes.length) element.classList.add(...classes);
  if (tag === "button") element.setAttribute("type", "button");
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value !== "function") setAttribute(element, name, value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else effect(() => setAttribute(element, name, value(undefined)));
  }
  element.append(...children.flat().map(nodeOf));
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {unknown} value
 */
function setAttribute(element, name, value) {
  if (name.startsWith("--")) element.style.setProperty(name, String(value));
  else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
}

/** @param {Child} child */
function nodeOf(child) {
  if (child instanceof Node) return child;
  const node = new Text();
  /** @param {Plain} value */
  const write = (value) => {
    const text = value == null || typeof value === "boolean" ? "" : String(value);
    if (node.data !== text) node.data = text;
  };
  if (typeof child === "function") effect(() => write(child()));
  else write(child);
  return node;
}

/**
 * Sets what is between backticks as code, as the hub's hints expect.
 * @param {string} text
 */
export function withCommands(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/**
 * A part of a view that is built anew each time `choose` gives something else.
 * @template T
 * @param {() => T} choose
 * @param {(choice: T) => Child | Child[]} build
 */
export function show(choose, build) {
  const [start, end] = [new Text(), new Text()];
  const fragment = new DocumentFragment();
  fragment.append(start, end);
  const choice = derived(choose);
  effect(() => {
    const chosen = choice();
    while (start.nextSibling && start.nextSibling !== end) start.nextSibling.remove();
    end.before(...untracked(() => [build(chosen)].flat().map(nodeOf)));
  });
  return fragment;
}

/**
 * A part of a view that exists only while `test` holds.
 * @param {() => unknown} test
 * @param {() => Child | Child[]} build
 */
export const when = (test, build) =>
  show(
    () => Boolean(test()),
    (holds) => holds && build(),
  );

/**
 * Keeps one child of `parent` for each item. A child stays, with its focus, for as long as its item's id does.
 * @template {{id: string | number}} Item
 * @param {HTMLElement} parent
 * @param {() => Item[]} items
 * @param {(item: () => Item) => HTMLElement} build
 */
export function each(parent, items, build) {
  /** @type {Map<Item["id"], {item: Signal<Item>, value: HTMLElement, dispose: () => void}>} */
  const rows = new Map();
  /** @param {Set<Item["id"]>} kept */
  const prune = (kept) => {
    for (const [id, row] of rows) {
      if (kept.has(id)) continue;
      row.dispose();
      row.value.remove();
      rows.delete(id);
    }
  };
  effect(() => {
    const list = items();
    prune(new Set(list.map((item) => item.id)));
    list.forEach((value, index) => {
      let row = rows.get(value.id);
      if (!row) {
        const item = new Signal(value);
        row = { item, ...detached(() => build(() => item.value)) };
        rows.set(value.id, row);
      }
      row.item.value = value;
      if (parent.children[index] !== row.value) parent.insertBefore(row.value, parent.children[index] ?? null);
    });
  });
  onCleanup(() => prune(new Set()));
  return parent;
}

/**
 * Listens to something that outlives the view, for as long as the view lasts.
 * @param {EventTarget} target
 * @param {string} name
 * @param {(event: any) => unknown} listener
 */
export function listenTo(target, name, listener) {
  target.addEventListener(name, listener);
  onCleanup(() => target.removeEventListener(name, listener));
}

/**
 * Follows a pointer that has gone down, wherever it goes, until it is lifted or the browser takes it away.
 * @param {PointerEvent} start
 * @param {(event: PointerEvent) => void} onMove
 * @param {(event: PointerEvent, isLifted: boolean) => void} onEnd
 */
export function followPointer(start, onMove, onEnd) {
  const listeners = new AbortController();
  /** @param {PointerEvent} event */
  const onPointer = (event) => {
    if (event.pointerId !== start.pointerId) return;
    if (event.type === "pointermove") return onMove(event);
    listeners.abort();
    onEnd(event, event.type === "pointerup");
  };
  for (const name of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
    addEventListener(name, onPointer, { signal: listeners.signal });
  }
}

/**
 * Follows a media query.
 * @param {string} query
 */
export function matches(query) {
  const list = matchMedia(query);
  const signal = new Signal(list.matches);
  listenTo(list, "change", () => {
    signal.value = list.matches;
  });
  return () => signal.value;
}
