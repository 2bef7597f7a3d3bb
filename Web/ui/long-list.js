// A list or grid of any length, of which only what is near the screen exists.

import { h, listenTo, show } from "../lib/dom.js";
import { detached, effect, onCleanup, untracked } from "../lib/signals.js";

/** @import { Pages } from "../lib/pages.js" */

/** In pixels. These match `.row` and `.tile` in the style sheets. */
export const ROW_HEIGHT = 60;
const TILE = { leastWidth: 156, captionHeight: 52 };
/** Entries come and go in steps of this many pixels, so that most frames of a scroll have nothing to draw. */
const STEP = 240;

/** @template Item */
export class LongList {
  /** @type {Map<number, {value: HTMLElement, dispose: () => void}>} */
  #cells = new Map();
  #columns = 1;
  #height = ROW_HEIGHT;
  #layout = "";
  #options;

  /**
   * @param {object} options
   * @param {string} options.label
   * @param {Pages<Item>} options.pages
   * @param {(item: Item, index: number) => HTMLElement} options.build
   * @param {boolean} [options.isGrid]
   * @param {number} [options.opensAt] A row to scroll to at first, if it would be out of sight.
   */
  constructor(options) {
    this.#options = options;
    this.element = h("ul.long-list", {
      "aria-label": options.label,
      "data-grid": options.isGrid,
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
  focus(index, selector = "a, button") {
    const cell = this.#cells.get(index)?.value ?? this.#add(index);
    cell.scrollIntoView({ block: "nearest" });
    /** @type {HTMLElement} */ (cell.querySelector(selector) ?? cell).focus({ preventScroll: true });
  }

  #update() {
    const { element, scroller, total } = this;
    if (!scroller || !element.isConnected) return;
    if (this.#options.isGrid) {
      this.#columns = Math.max(2, Math.floor(element.clientWidth / TILE.leastWidth));
      this.#height = Math.round(element.clientWidth / this.#columns) + TILE.captionHeight;
    }
    const [columns, height] = [this.#columns, this.#height];
    element.style.height = `${Math.ceil(total / columns) * height}px`;
    const opensAt = (this.#options.opensAt ?? 0) * height;
    this.#options.opensAt = undefined;
    if (opensAt > scroller.clientHeight / 2) scroller.scrollTop = opensAt;
    const scrolled = scroller.getBoundingClientRect().top - element.getBoundingClientRect().top;
    const top = Math.floor(scrolled / STEP) * STEP;
    const first = Math.max(0, Math.floor((top - STEP) / height) * columns);
    const last = Math.min(total, Math.ceil((top + scroller.clientHeight + 3 * STEP) / height) * columns) - 1;
    const layout = [first, last, columns, height].join();
    if (layout === this.#layout) return;
    this.#layout = layout;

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
    style.top = `${Math.floor(index / this.#columns) * this.#height}px`;
    style.left = `${((index % this.#columns) * 100) / this.#columns}%`;
    style.width = `${100 / this.#columns}%`;
    style.height = `${this.#height}px`;
  }

  /** @param {KeyboardEvent} event */
  #step(event) {
    const index = indexOf(event.target);
    const across = this.#options.isGrid ? { ArrowLeft: index - 1, ArrowRight: index + 1 } : {};
    /** @type {Record<string, number | undefined>} */
    const targets = { ArrowUp: index - this.#columns, ArrowDown: index + this.#columns, Home: 0, End: this.total - 1 };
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
