// Moves and removals in a list. Each shows at once, and they go to the hub in order.

import { attempt } from "./toast.js";

/** @import { Pages } from "../lib/pages.js" */

/**
 * @typedef {object} Requests
 * @property {(from: number, to: number) => Promise<unknown>} move
 * @property {(index: number) => Promise<unknown>} remove
 */

export class ListEdits {
  #pages;
  #requests;
  #waiting = 0;
  /** Whether all that are on their way have worked. */
  #last = Promise.resolve(true);

  /**
   * @param {Pages<any>} pages
   * @param {Requests} requests
   */
  constructor(pages, requests) {
    this.#pages = pages;
    this.#requests = requests;
  }

  /** Keeps the list from changing under a finger, until the function that this returns is called. */
  hold() {
    return this.#pages.hold();
  }

  /**
   * @param {number} from
   * @param {number} to
   */
  move(from, to) {
    this.inTurn(() => this.#requests.move(from, to));
    this.#pages.move(from, to);
  }

  /** @param {number} index */
  remove(index) {
    this.inTurn(() => this.#requests.remove(index));
    this.#pages.remove(index);
  }

  /** Waits until the hub has answered every edit so far. What takes the list from the hub must wait for that. */
  async settled() {
    await this.#last;
  }

  /**
   * Sends a request once the earlier ones are answered. If one fails, those behind it are dropped, since their places
   * counted on it, and the list goes back to what it was before it.
   * @param {() => Promise<unknown>} request
   */
  async inTurn(request) {
    const release = this.hold();
    const earlier = this.#waiting > 0 ? this.#last : Promise.resolve(true);
    this.#waiting += 1;
    const restore = this.#pages.snapshot();
    this.#last = earlier.then(async (haveWorked) => {
      if (!haveWorked) return false;
      const hasWorked = await attempt(request);
      if (!hasWorked) restore();
      return hasWorked;
    });
    await this.#last;
    this.#waiting -= 1;
    release();
  }
}
