// Plays chunks of sound when the hub wants them heard, each beginning on the frame after the last one's end.

import { OutputClock } from "./output-clock.js";
import { sidesOf, slipFor } from "./slip.js";

/** @import { HubClock } from "./hub-clock.js" */
/** @typedef {{time: number, samples: Int16Array}} Chunk `time` is the hub's, in milliseconds. */

/** Seconds of sound that the browser is given ahead. A hidden page's timers may fire only once a second. */
const HORIZON = 1.5;
/** Less at first, while the output's timing settles. */
const FIRST_HORIZON = 0.3;
/** Sound for sooner than this many seconds may miss its turn. */
const MARGIN = 0.03;
/** More seconds off than this are jumped and not steered. */
const JUMP = 0.02;
const TICK = 50;
/** The output stays open this long after the music, so that the next start is whole. */
const REST_AFTER = 20_000;

export class TimedSound {
  #context;
  #output;
  #level;
  /** @type {Chunk[]} Those that the browser has not been given yet. */
  #waiting = [];
  /** @type {Set<AudioBufferSourceNode>} */
  #sources = new Set();
  /** @type {{frame: number, time: number, slip: number, since: number} | undefined} Where the given sound ends. */
  #end;
  /** @type {HubClock | undefined} Present while there is a stream. */
  #clock;
  #ticker = 0;
  #rest = 0;
  #isAwake = false;

  /** @param {AudioContext} context It is kept suspended while it is not needed. */
  constructor(context) {
    this.#context = context;
    this.#output = new OutputClock(context);
    this.#level = new GainNode(context);
    this.#level.connect(context.destination);
    context.addEventListener("statechange", () => this.#restart());
    this.#restart();
  }

  get isStreaming() {
    return this.#clock !== undefined;
  }

  /** @param {number} level From 0 to 1. */
  setLevel(level) {
    const { gain } = this.#level;
    if (this.#sources.size > 0) gain.setTargetAtTime(level, this.#context.currentTime, 0.01);
    else gain.cancelScheduledValues(0).value = level;
  }

  /** Opens the output for a while, since a stream may be coming. */
  wake() {
    clearTimeout(this.#rest);
    if (!this.isStreaming) this.#rest = setTimeout(() => this.#sleep(), REST_AFTER);
    if (!this.#isAwake) this.#ticker = setInterval(() => this.#tick(), TICK);
    this.#isAwake = true;
    // A browser that has no sound device, or that wants a tap, may refuse or never answer.
    this.#context.resume().catch(() => {});
  }

  /** @param {HubClock} clock */
  start(clock) {
    this.#clock = clock;
    this.wake();
  }

  /** @param {Chunk} chunk */
  add(chunk) {
    if (!this.isStreaming || chunk.samples.length === 0) return;
    this.#waiting.push(chunk);
    this.#feed();
  }

  /** Falls silent at once. */
  clear() {
    this.#waiting = [];
    this.#cut(0);
  }

  end() {
    if (!this.isStreaming) return;
    this.clear();
    this.#clock = undefined;
    this.wake();
  }

  /** The context is left for its owner to close. */
  remove() {
    this.end();
    this.#sleep();
  }

  #sleep() {
    clearTimeout(this.#rest);
    clearInterval(this.#ticker);
    this.#isAwake = false;
    this.#restart();
  }

  /** A context's time stands still while it is not running, so nothing that was planned by it holds. */
  #restart() {
    this.#output.forget();
    this.#cut(0);
    if (!this.#isAwake && this.#context.state === "running") this.#context.suspend().catch(() => {});
  }

  /** @param {number} time The context's, from which all that it was given is silent. */
  #cut(time) {
    for (const source of this.#sources) source.stop(time);
    if (time === 0) this.#sources.clear();
    this.#end = undefined;
  }

  #tick() {
    this.#output.read();
    this.#feed();
  }

  #feed() {
    const clock = this.#clock;
    if (!clock) return;
    const stale = performance.now() - 1000;
    while (this.#waiting.length > 0 && clock.local(this.#waiting[0].time) < stale) this.#waiting.shift();
    while (this.#waiting.length > 0 && this.#output.isKnown) {
      const now = this.#context.currentTime;
      const due = this.#output.contextTime(clock.local(this.#waiting[0].time));
      if (due > now + Math.min(HORIZON, FIRST_HORIZON + (now - (this.#end?.since ?? now)) / 2)) return;
      this.#place(/** @type {Chunk} */ (this.#waiting.shift()), due);
    }
  }

  /**
   * @param {Chunk} chunk
   * @param {number} due By the context's clock.
   */
  #place({ time, samples }, due) {
    const { sampleRate: rate, currentTime: now } = this.#context;
    const [frames, wanted, end] = [samples.length / 2, Math.round(due * rate), this.#end];
    const next = time + (1000 * frames) / rate;
    const follows = end && Math.abs(time - end.time) < 1 && end.frame / rate > now;
    if (follows && Math.abs(wanted - end.frame) < JUMP * rate) {
      const slip = slipFor(wanted - end.frame, { frames, rate, before: end.slip });
      this.#play(sidesOf(samples, slip), end.frame);
      this.#end = { frame: end.frame + frames + slip, time: next, slip, since: end.since };
      return;
    }
    if (end) this.#cut(Math.max(now, wanted / rate));
    const missed = Math.max(0, Math.ceil((now + MARGIN) * rate) - wanted);
    if (missed >= frames) return;
    this.#play(sidesOf(samples.subarray(2 * missed), 0), wanted + missed);
    this.#end = { frame: wanted + frames, time: next, slip: 0, since: end?.since ?? now };
  }

  /**
   * @param {Float32Array<ArrayBuffer>[]} sides
   * @param {number} frame
   */
  #play(sides, frame) {
    const { sampleRate } = this.#context;
    const buffer = new AudioBuffer({ numberOfChannels: 2, length: sides[0].length, sampleRate });
    for (const [channel, side] of sides.entries()) buffer.copyToChannel(side, channel);
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.onended = () => {
      source.disconnect();
      this.#sources.delete(source);
    };
    source.connect(this.#level);
    source.start(frame / sampleRate);
    this.#sources.add(source);
  }
}
