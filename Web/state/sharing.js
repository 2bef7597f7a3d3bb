// The screen or camera that this page sends to the hub, and who watches it. It outlasts the Screens page.

import { api, path } from "../lib/api.js";
import { capture, suitTV } from "../lib/capture.js";
import { connection, stayConnected } from "../lib/connection.js";
import { coalesced, Live } from "../lib/live.js";
import { derived, detached, effect, Signal } from "../lib/signals.js";
import { publish } from "../lib/whip.js";
import { deviceWith, isLasting } from "./devices.js";

/** @import { Source } from "../lib/capture.js" */

/** @typedef {{player: string, code: string, delay?: string}} Showing It has no delay until the player has begun. */

/**
 * @typedef {object} Screen
 * @property {string} id
 * @property {string} name
 * @property {string} address
 * @property {string} [page]
 * @property {boolean} canRelay
 * @property {boolean} isReceived Whether it is sent to this hub.
 * @property {Showing[]} players
 */

/**
 * @typedef {object} Viewer
 * @property {number} id
 * @property {string} name
 * @property {string} address
 * @property {string} code
 * @property {"webrtc" | "beamroom" | "dlna" | "hls"} transport
 * @property {"waiting" | "approved" | "watching" | "refused"} state
 * @property {boolean} isLight Whether its link takes only a lighter picture.
 */

/** @type {Live<Screen[]>} */
export const screens = new Live("/screens", ["device", "device-removed", "screen-viewers"]);
/** @type {Signal<Share | undefined>} */
export const share = new Signal(undefined);
/** Why the last share ended, unless the user ended it. */
export const sharingProblem = new Signal("");

/** @param {string} player */
const isTV = (player) => isLasting(deviceWith(player));

export class Share {
  #publication;
  #route;
  #dispose;
  #viewers;
  /** How many TVs are being asked to show it. */
  #invited = new Signal(0);
  #isForTV = () => false;
  #suit = coalesced(() => suitTV(this.stream, this.source, this.#isForTV()).catch(() => {}));

  /**
   * @param {Source} source
   * @param {MediaStream} stream
   * @param {import("../lib/whip.js").Publication} publication
   */
  constructor(source, stream, publication) {
    this.source = source;
    this.stream = stream;
    this.id = publication.id;
    this.#publication = publication;
    this.#route = path`/screens/${this.id}`;
    const { value, dispose } = detached(() => this.#follow());
    this.#viewers = value;
    this.#dispose = dispose;
    // The browser's own button ends the track.
    stream.getVideoTracks()[0].addEventListener("ended", () => this.stop());
    publication.closed.then(() => this.stop("The hub ended the sharing, or the connection to it was lost."));
  }

  /** @returns {Live<Viewer[]>} */
  #follow() {
    // Whoever shares is mostly in another window.
    stayConnected();
    effect(() => connection.value === "unpaired" && this.#publication.close());
    this.#isForTV = derived(() => this.#invited.value > 0 || this.players.some(({ player }) => isTV(player)));
    let wasForTV = false;
    effect(() => {
      if (this.#isForTV() !== wasForTV) this.#suit();
      wasForTV = this.#isForTV();
    });
    return new Live(`${this.#route}/viewers`, ["screen-viewers"]);
  }

  get screen() {
    return screens.value?.find(({ id }) => id === this.id);
  }

  get players() {
    return this.screen?.players ?? [];
  }

  get viewers() {
    return this.#viewers.value ?? [];
  }

  /**
   * Lets a waiting viewer in, or turns any viewer out.
   * @param {Viewer} viewer
   * @param {boolean} allowed
   */
  async decide({ id }, allowed) {
    await api("PUT", `${this.#route}/viewers/${id}`, { allowed }).finally(this.#viewers.reload);
  }

  /**
   * @param {string} player
   * @returns {Promise<Showing>}
   */
  async showOn(player) {
    const count = isTV(player) ? 1 : 0;
    this.#invited.value += count;
    try {
      // A TV's first frame must fit it already.
      if (count) await this.#suit();
      return await showScreenOn(this.id, player);
    } finally {
      this.#invited.value -= count;
    }
  }

  /** @param {string} [problem] */
  stop(problem = "") {
    if (share.value !== this) return;
    share.value = undefined;
    sharingProblem.value = problem;
    this.#dispose();
    this.#publication.close();
    release(this.stream);
  }
}

/** @param {MediaStream} stream */
function release(stream) {
  for (const track of stream.getTracks()) track.stop();
}

/**
 * Call it straight from a tap.
 * @param {Source} source
 * @param {Parameters<typeof publish>[1]} options
 */
export async function startSharing(source, options) {
  sharingProblem.value = "";
  const stream = await capture(source);
  const publication = await publish(stream, options).catch((error) => {
    release(stream);
    throw error;
  });
  share.value?.stop();
  share.value = new Share(source, stream, publication);
  // The browser's own button may have been pressed while the hub was being called.
  if (stream.getVideoTracks()[0].readyState === "ended") share.value.stop();
}

/**
 * Unless this browser shares the screen, the player waits for the sharer's approval.
 * @param {string} screen
 * @param {string} player
 * @returns {Promise<Showing>}
 */
export function showScreenOn(screen, player) {
  return api("POST", path`/screens/${screen}/players`, { player }).finally(screens.reload);
}

/**
 * @param {string} screen
 * @param {string} player
 */
export function stopShowingOn(screen, player) {
  return api("DELETE", path`/screens/${screen}/players/${player}`).finally(screens.reload);
}
