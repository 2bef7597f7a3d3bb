// A list or grid of any length, of which only what is near the screen exists.

import { h, listenTo, show } from "../lib/dom.js";
import { detached, effect, onCleanup, untracked } from "../lib/signals.js";
import { ListLayout } from "./list-layout.js";

/** @import { Pages } from "../lib/pages.js" */
/** @import { GridShape } from "./list-layout.js" */

/** Entries come and go in steps of this many pixels, so that most frames of a scroll have nothing to draw. */
const STEP = 240;

/** @template Item */
export class LongList {
  /** @type {Map<number, {value: HTMLElement, dispose: () => void}>} */
  #cells = new Map();
  #layout = new ListLayout(undefined, 0, [0]);
  #drawn = "";
  #options;

  /**
   * @param {object} options
   * @param {string} options.label
   * @param {Pages<Item>} options.pages
   * @param {(item: Item, index: number) => HTMLElement} options.build
   * @param {GridShape} [options.shape] Of its tiles, if it is a grid.
   * @param {{heading: HTMLElement, count: number}[]} [options.groups] Its entries' stretches, if they have headings.
   *   The caller puts these in a positioned element that begins where the list does.
   * @param {number} [options.opensAt] A row to scroll to at first, if it would be out of sight.
   */
  constructor(options) {
    this.#options = options;
    this.element = h("ul.long-list", {
      "aria-label": options.label,
      "data-grid": options.shape,
      onkeydown: (event) => this.#step(event),
    });
    const resizes = new ResizeObserver(() => requestAnimationFrame(() => this.#update()));
    resizes.observe(this.element);
    // The list learns what scrolls it only once it is on the page.
    const onScroll = (/** @type {Event} */ event) => event.target === this.scroller && this.#update();
    document.addEventListener("scroll", onScroll, { capture: true, passive: true });
    listenTo(window, "resize", () => this.#update());
    effect(() => options.pages.total !== undefined && untracked(() => this.#update()));
    onCleanup(() => {
      resizes.disconnect();
      document.removeEventListener("scroll", onScroll, { capture: true });
      for (const cell of this.#cells.values()) cell.dispose();
    });
  }

  get scroller() {
    return this.element.closest(".scroller");
  }

  get total() {
    return this.#options.pages.total ?? 0;
  }

  /**
   * Scrolls to an entry, and gives the focus to it or to one of its controls.
   * @param {number} index
   */
  focus(index, selector = "a, button", block = /** @type {ScrollLogicalPosition} */ ("nearest")) {
    this.#lay();
    const cell = this.#cells.get(index)?.value ?? this.#add(index);
    cell.scrollIntoView({ block });
    /** @type {HTMLElement} */ (cell.querySelector(selector) ?? cell).focus({ preventScroll: true });
  }

  #update() {
    const { element, scroller, total } = this;
    if (!scroller || !element.isConnected) return;
    this.#lay();
    const layout = this.#layout;
    const opensAt = layout.placeOf(this.#options.opensAt ?? 0).top;
    this.#options.opensAt = undefined;
    if (opensAt > scroller.clientHeight / 2) scroller.scrollTop = opensAt;
    const scrolled = scroller.getBoundingClientRect().top - element.getBoundingClientRect().top;
    const top = Math.floor(scrolled / STEP) * STEP;
    const first = layout.rowAt(top - STEP).first;
    const last = Math.min(total - 1, layout.rowAt(top + scroller.clientHeight + 3 * STEP).last);
    const drawn = [first, last, layout.width, layout.total].join();
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;

    for (const [index, cell] of this.#cells) {
      const isInUse = cell.value.matches(":focus-within, .dragged") && index < total;
      if (isInUse || (index >= first && index <= last)) {
        this.#place(cell.value, index);
      } else {
        cell.dispose();
        cell.value.remove();
        this.#cells.delete(index);
      }
    }
    for (let index = first; index <= last; index++) if (!this.#cells.has(index)) this.#add(index);
    this.#options.pages.want(first, last);
  }

  #lay() {
    const { shape, groups } = this.#options;
    const width = shape ? this.element.clientWidth : 0;
    const counts = groups?.map(({ count }) => count) ?? [this.total];
    const total = counts.reduce((sum, count) => sum + count, 0);
    if (width === this.#layout.width && total === this.#layout.total) return;
    this.#layout = new ListLayout(shape, width, counts, groups !== undefined);
    this.element.style.height = `${this.#layout.height}px`;
    for (const [number, { heading }] of groups?.entries() ?? []) {
      heading.style.top = `${this.#layout.headingTop(number)}px`;
    }
  }

  /** @param {number} index */
  #add(index) {
    const cell = detached(() => this.#buildCell(index));
    // The order of the elements is the order of Tab and of a screen reader.
    const following = Math.min(...[...this.#cells.keys()].filter((other) => other > index));
    this.element.insertBefore(cell.value, this.#cells.get(following)?.value ?? null);
    this.#cells.set(index, cell);
    this.#place(cell.value, index);
    return cell.value;
  }

  /** @param {number} index */
  #buildCell(index) {
    const { pages, build } = this.#options;
    const cell = h("li", { "aria-posinset": index + 1, "aria-setsize": () => pages.total, tabindex: -1 });
    const controls = () => [...cell.querySelectorAll("a, button")];
    /** @type {number | undefined} */
    let focused;
    const read = () => {
      const active = document.activeElement;
      focused = active && cell.contains(active) ? Math.max(0, controls().indexOf(active)) : undefined;
      return pages.at(index);
    };
    cell.append(
      show(read, (item) => {
        const place = focused;
        if (place !== undefined) queueMicrotask(() => /** @type {HTMLElement=} */ (controls()[place])?.focus());
        return item ? build(item, index) : h("div.placeholder");
      }),
    );
    return cell;
  }

  /**
   * @param {HTMLElement} cell
   * @param {number} index
   */
  #place({ style }, index) {
    const { columns, cellHeight } = this.#layout;
    const { top, column } = this.#layout.placeOf(index);
    style.top = `${top}px`;
    style.left = `${(column * 100) / columns}%`;
    style.width = `${100 / columns}%`;
    style.height = `${cellHeight}px`;
  }

  /** @param {KeyboardEvent} event */
  #step(event) {
    const index = indexOf(event.target);
    const { columns } = this.#layout;
    const across = this.#options.shape ? { ArrowLeft: index - 1, ArrowRight: index + 1 } : {};
    /** @type {Record<string, number | undefined>} */
    const targets = { ArrowUp: index - columns, ArrowDown: index + columns, Home: 0, End: this.total - 1 };
    const target = Object.assign(targets, across)[event.key];
    if (event.defaultPrevented || event.altKey || event.metaKey || target === undefined) return;
    event.preventDefault();
    if (target >= 0 && target < this.total) this.focus(target);
  }
}

/**
 * The place in its list, from 0, of the entry that holds `target`.
 * @param {EventTarget | null} target
 */
export function indexOf(target) {
  return Number(/** @type {Element} */ (target).closest("li")?.getAttribute("aria-posinset")) - 1;
}
