// Replies from the hub that are read again whenever they may have changed.

import { ApiError, api } from "./api.js";
import { onEvent, session } from "./connection.js";
import { effect, Signal, untracked } from "./signals.js";

/**
 * Makes calls that overlap into one more run after the present one, so that a storm of events costs two requests.
 * A call settles once a run that began after it has ended.
 * @param {() => Promise<unknown>} work
 */
export function coalesced(work) {
  /** @type {Promise<void> | undefined} */
  let running;
  let isWanted = false;
  const run = async () => {
    // Not at once: the caller may be an effect, which must not follow what `work` reads.
    await undefined;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      running = undefined;
    }
  };
  return () => {
    isWanted = true;
    running ??= run();
    return running;
  };
}

/**
 * Runs `work` now if the hub is connected, and after each reconnection.
 * @param {() => unknown} work
 */
export function onConnect(work) {
  effect(() => session.value > 0 && untracked(work));
}

/** @template T */
export class Live {
  /** @type {Signal<T | undefined>} */
  #value = new Signal(undefined);
  /** @type {Signal<ApiError | undefined>} */
  #error = new Signal(undefined);

  /**
   * @param {string} route
   * @param {string[]} [events] The events after which it is read again.
   */
  constructor(route, events = []) {
    this.reload = coalesced(async () => {
      const reply = await api("GET", route).catch((error) => error);
      this.#error.value = reply instanceof ApiError ? reply : undefined;
      if (!(reply instanceof ApiError)) this.#value.value = reply;
    });
    onConnect(this.reload);
    for (const name of events) onEvent(name, this.reload);
  }

  /** The last good reply. */
  get value() {
    return this.#value.value;
  }

  /** Why the last reading failed, if it did. */
  get error() {
    return this.#error.value;
  }
}
