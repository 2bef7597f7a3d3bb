// A list too long to fetch at once. Only the pages around what is on screen are asked for and kept.

import { ApiError } from "./api.js";
import { coalesced, onConnect } from "./live.js";
import { onCleanup, Signal } from "./signals.js";

const PAGE = 100;
const PAGES_KEPT = 20;

/** @template Item */
export class Pages {
  /** @type {Signal<number | undefined>} */
  #total = new Signal(undefined);
  /** @type {Signal<ApiError | undefined>} */
  #error = new Signal(undefined);
  #arrivals = new Signal(0);
  /** @type {Map<number, {items: (Item | undefined)[], edition: number}>} */
  #pages = new Map();
  #edition = 0;
  #wanted = [0];
  #holds = 0;
  /** The edition at which the list was last held. What was asked for before that would take back a change. */
  #lastHold = 0;
  #fetch;
  #load = coalesced(() => this.#loadWanted());

  /** @type {string | undefined} That of the list as it is shown, if the hub counts its changes. */
  version;

  /** @param {(start: number, count: number) => Promise<{total: number, items: Item[], version?: string}>} fetch */
  constructor(fetch) {
    this.#fetch = fetch;
    onConnect(() => this.refresh());
    onCleanup(() => {
      this.#wanted = [];
    });
  }

  /** Undefined until the first page is here. */
  get total() {
    return this.#total.value;
  }

  get error() {
    return this.#error.value;
  }

  /**
   * @param {number} index
   * @returns {Item | undefined} Undefined until its page is here.
   */
  at(index) {
    void this.#arrivals.value;
    return this.#get(index);
  }

  /**
   * Says which entries are on screen.
   * @param {number} first
   * @param {number} last
   */
  want(first, last) {
    const [from, to] = [Math.floor(first / PAGE), Math.floor(Math.max(first, last) / PAGE)];
    this.#wanted = Array.from({ length: to - from + 1 }, (_, offset) => from + offset);
    if (this.#missing() !== undefined) this.#load();
  }

  /** Reads the list again. What is on screen stays until its replacement is here. */
  refresh() {
    this.#edition += 1;
    return this.#load();
  }

  /** Keeps the list as it is shown until the function that this returns is called. It is then read again. */
  hold() {
    this.#holds += 1;
    this.#edition += 1;
    this.#lastHold = this.#edition;
    return () => {
      this.#holds -= 1;
      this.refresh();
    };
  }

  /** Returns a function that shows the list as it is now again. */
  snapshot() {
    const total = this.total;
    const pages = [...this.#pages].map(([number, page]) => ({ number, page: { ...page, items: [...page.items] } }));
    return () => {
      this.#pages = new Map(pages.map(({ number, page }) => [number, page]));
      this.#total.value = total;
      this.#arrivals.value += 1;
    };
  }

  /**
   * Shows a move before the hub has made it.
   * @param {number} from
   * @param {number} to
   */
  move(from, to) {
    const [item, step] = [this.#get(from), Math.sign(to - from)];
    for (let index = from; index !== to; index += step) this.#set(index, this.#get(index + step));
    this.#set(to, item);
    this.#arrivals.value += 1;
  }

  /**
   * Shows a removal before the hub has made it.
   * @param {number} index
   */
  remove(index) {
    const last = (this.total ?? 1) - 1;
    this.move(index, last);
    this.#total.value = last;
  }

  /** @param {number} index */
  #get(index) {
    return this.#pages.get(Math.floor(index / PAGE))?.items[index % PAGE];
  }

  /**
   * @param {number} index
   * @param {Item | undefined} item
   */
  #set(index, item) {
    const page = this.#pages.get(Math.floor(index / PAGE));
    if (page) page.items[index % PAGE] = item;
  }

  #missing() {
    // A drag that scrolls still needs the pages that it has never had.
    if (this.#holds > 0) return this.#wanted.find((page) => !this.#pages.has(page));
    return this.#wanted.find((page) => this.#pages.get(page)?.edition !== this.#edition);
  }

  // One request at a time: in a fast scroll, the pages that flew past are never asked for.
  async #loadWanted() {
    for (let page = this.#missing(); page !== undefined; page = this.#missing()) {
      const edition = this.#edition;
      try {
        const { total, items, version } = await this.#fetch(page * PAGE, PAGE);
        if (edition < this.#lastHold) continue;
        this.#pages.delete(page);
        this.#pages.set(page, { items, edition });
        if (this.#pages.size > PAGES_KEPT) this.#pages.delete([...this.#pages.keys()][0]);
        this.#error.value = undefined;
        if (this.#holds === 0) {
          this.version = version;
          this.#total.value = total;
        }
        this.#arrivals.value += 1;
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        this.#error.value = error;
        return;
      }
    }
  }
}
