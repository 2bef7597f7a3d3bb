// A tab's place in a group: it follows the hub as a Sendspin player, in the clear-text dialect.

import { HubClock } from "./hub-clock.js";
import { TimedSound } from "./timed-sound.js";

/** @import { Exchange } from "./hub-clock.js" */

const BURST = 8;
/** The clock is good after this many bursts, which follow each other closely. */
const FIRST_BURSTS = 3;
const PAUSES = { first: 50, playing: 2000, idle: 10_000 };
/** An answer that takes this long is a dead link. */
const SILENCE = 12_000;
const RETRY = 1500;
/** Milliseconds in which a suspended output can wake and be timed. */
const LEAD_TIME = 400;
const BUFFER_BYTES = 4_000_000;
const SOUND = 4;
const HEADER_BYTES = 9;

export class TabSync {
  #sound;
  #url;
  #hello;
  /** @type {WebSocket | undefined} */
  #socket;
  #clock = new HubClock();
  /** @type {Exchange[]} */
  #burst = [];
  #isReady = false;
  /** For whatever comes next: a question, the end of the wait for its answer, or another call. */
  #timer = 0;

  /** @param {{context: AudioContext, route: string, id: string, name: string}} tab */
  constructor({ context, route, id, name }) {
    this.#sound = new TimedSound(context);
    this.#url = location.origin.replace(/^http/, "ws") + route;
    const format = { codec: "pcm", channels: 2, sample_rate: context.sampleRate, bit_depth: 16 };
    this.#hello = {
      client_id: id,
      name,
      version: 1,
      supported_roles: ["player@v1"],
      "player@v1_support": { supported_formats: [format], buffer_capacity: BUFFER_BYTES, supported_commands: [] },
    };
  }

  /** Calls the hub afresh, and again after each drop. */
  connect() {
    this.disconnect();
    const socket = new WebSocket(this.#url);
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#send("client/hello", this.#hello);
    socket.onmessage = ({ data }) => (typeof data === "string" ? this.#obey(JSON.parse(data)) : this.#hear(data));
    socket.onclose = () => {
      this.disconnect();
      this.#after(RETRY, () => this.connect());
    };
    this.#after(SILENCE, () => this.connect());
  }

  disconnect() {
    clearTimeout(this.#timer);
    const socket = this.#socket;
    if (socket) socket.onopen = socket.onmessage = socket.onclose = null;
    socket?.close();
    this.#socket = undefined;
    this.#sound.end();
    // A hub that has restarted has another clock.
    [this.#clock, this.#burst, this.#isReady] = [new HubClock(), [], false];
  }

  /** @param {{volume: number, muted: boolean}} levels As the tab's ordinary player has them. */
  setLevels({ volume, muted }) {
    this.#sound.setLevel(muted ? 0 : volume / 100);
  }

  remove() {
    this.disconnect();
    this.#sound.remove();
  }

  /** @param {{type: string, payload: any}} message */
  #obey({ type, payload }) {
    /** @type {Record<string, () => void>} */
    const actions = {
      "server/hello": () => this.#askTime(),
      "server/time": () => this.#noteTime(payload),
      "group/update": () => this.#sound.wake(),
      "stream/start": () => this.#sound.start(this.#clock),
      "stream/clear": () => this.#sound.clear(),
      "stream/end": () => this.#sound.end(),
    };
    actions[type]?.();
  }

  /** @param {ArrayBuffer} data */
  #hear(data) {
    const view = new DataView(data);
    if (data.byteLength < HEADER_BYTES || view.getUint8(0) !== SOUND) return;
    const frames = (data.byteLength - HEADER_BYTES) >> 2;
    const samples = new Int16Array(data.slice(HEADER_BYTES, HEADER_BYTES + 4 * frames));
    this.#sound.add({ time: Number(view.getBigInt64(1)) / 1000, samples });
  }

  #askTime() {
    this.#after(SILENCE, () => this.connect());
    this.#send("client/time", { client_transmitted: Math.round(performance.now() * 1000) });
  }

  /** @param {Record<string, number>} answer In microseconds. */
  #noteTime(answer) {
    this.#burst.push({
      back: performance.now(),
      sent: answer.client_transmitted / 1000,
      received: answer.server_received / 1000,
      answered: answer.server_transmitted / 1000,
    });
    if (this.#burst.length < BURST) return this.#askTime();
    this.#clock.note(this.#burst.splice(0));
    const isGood = this.#clock.bursts >= FIRST_BURSTS;
    this.#after(PAUSES[isGood ? (this.#sound.isStreaming ? "playing" : "idle") : "first"], () => this.#askTime());
    if (!isGood || this.#isReady) return;
    this.#isReady = true;
    const player = { required_lead_time_ms: LEAD_TIME, min_buffer_ms: LEAD_TIME };
    this.#send("client/state", { state: "synchronized", player });
  }

  /**
   * @param {string} type
   * @param {object} payload
   */
  #send(type, payload) {
    this.#socket?.send(JSON.stringify({ type, payload }));
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} work
   */
  #after(milliseconds, work) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(work, milliseconds);
  }
}
