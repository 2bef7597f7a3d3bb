// Sends keys to one TV in the order in which they were pressed, and makes the buttons that press them.

import { ApiError, api, path } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { onCleanup } from "../../lib/signals.js";
import { icon } from "../../ui/icons.js";
import { report } from "../../ui/toast.js";

/** @import { IconName } from "../../ui/icons.js" */

/** How long a button must be down to count as held. */
const HOLD_AFTER = 450;
/** The hub releases a key that goes unrenewed for three times as long. */
const RENEWAL = 500;

/** @satisfies {Record<string, [label: string, icon?: IconName]>} */
const BUTTONS = {
  up: ["Up", "up"],
  down: ["Down", "down"],
  left: ["Left", "left"],
  right: ["Right", "right"],
  select: ["OK"],
  back: ["Back", "back"],
  home: ["Home", "home"],
  info: ["Options", "options"],
  replay: ["Replay", "replay"],
  rewind: ["Rewind", "rewind"],
  play: ["Play or pause", "playPause"],
  forward: ["Fast forward", "forward"],
  "volume-down": ["Volume down", "quieter"],
  "volume-up": ["Volume up", "louder"],
  mute: ["Mute", "muted"],
  backspace: ["Delete on the TV", "erase"],
};

export class Keys {
  #line = Promise.resolve();
  #failures = 0;
  /** @type {(() => void) | undefined} */
  #release;

  /** @param {string} device */
  constructor(device) {
    this.device = device;
    onCleanup(() => this.release());
  }

  /**
   * Runs `send` after all that came before it. What waits behind a failure is dropped: it would arrive too late.
   * @param {() => Promise<unknown>} send
   */
  inOrder(send) {
    const failures = this.#failures;
    this.#line = this.#line.then(async () => {
      try {
        if (failures === this.#failures) await send();
      } catch (error) {
        this.#failures += 1;
        report(error);
      }
    });
    return this.#line;
  }

  /** @param {...string} keys */
  press(...keys) {
    return this.inOrder(() => api("POST", path`/devices/${this.device}/keys`, { keys }));
  }

  /**
   * Holds a key down until `release`.
   * @param {string} key
   */
  hold(key) {
    this.release();
    /** @type {Promise<void>} */
    const released = new Promise((resolve) => {
      this.#release = resolve;
    });
    this.inOrder(async () => {
      const { id } = await api("POST", path`/devices/${this.device}/holds`, { key });
      const ignore = (/** @type {unknown} */ error) => error instanceof ApiError || report(error);
      const renewals = setInterval(() => api("PUT", path`/holds/${id}`).catch(ignore), RENEWAL);
      await released;
      clearInterval(renewals);
      await api("DELETE", path`/holds/${id}`);
    });
  }

  release() {
    this.#release?.();
    this.#release = undefined;
  }

  get isHolding() {
    return this.#release !== undefined;
  }
}

/**
 * A button that presses a key when tapped and holds it while held. Moving the finger away cancels both.
 * @param {Keys} keys
 * @param {keyof typeof BUTTONS} key
 */
export function keyButton(keys, key) {
  /** @type {[string, IconName?]} */
  const [label, drawing] = BUTTONS[key];
  let timer = 0;
  let wasHeld = false;
  const letGo = () => {
    clearTimeout(timer);
    if (wasHeld) keys.release();
  };
  const attributes = {
    "aria-label": label,
    title: label,
    "data-key": key,
    onpointerdown: (/** @type {PointerEvent} */ event) => {
      letGo();
      wasHeld = false;
      if (event.button !== 0) return;
      timer = setTimeout(() => {
        wasHeld = true;
        keys.hold(key);
      }, HOLD_AFTER);
    },
    onpointerup: letGo,
    onpointerleave: letGo,
    onpointercancel: letGo,
    // A clicked key does not take the focus, so that Enter goes on meaning OK.
    onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
    oncontextmenu: (/** @type {Event} */ event) => event.preventDefault(),
    onclick: (/** @type {MouseEvent} */ event) => {
      const isByKeyboard = event.detail === 0;
      if (wasHeld && !isByKeyboard) return;
      navigator.vibrate?.(8);
      keys.press(key);
    },
  };
  return h("button.key", attributes, drawing ? icon(drawing) : label);
}
