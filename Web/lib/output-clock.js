// When what an AudioContext is given will be heard, by the page's clock.

/** Single readings jitter by a buffer's length, so the median of this many counts. */
const READINGS_KEPT = 15;
const READINGS_NEEDED = 3;
/**
 * Firefox on Linux can hang for good when a page asks for the output's latency, or for a timestamp, while any stream
 * starts or stops. It is not asked, and so plays late by that latency.
 */
const MAY_ASK = !/Linux.*Firefox/.test(navigator.userAgent);

export class OutputClock {
  #context;
  /** @type {number[]} Each is the context's time that was being heard, less the page's, in seconds. */
  #readings = [];
  #lastTime;

  /** @param {AudioContext} context */
  constructor(context) {
    this.#context = context;
    this.#lastTime = context.currentTime;
  }

  get isKnown() {
    return this.#readings.length >= READINGS_NEEDED;
  }

  /**
   * The context's time that is heard at some `performance.now()`.
   * @param {number} time
   */
  contextTime(time) {
    return time / 1000 + this.#readings.toSorted((a, b) => a - b)[this.#readings.length >> 1];
  }

  /** Takes a reading, if the context has moved on since the last. */
  read() {
    const { currentTime } = this.#context;
    if (currentTime === this.#lastTime) return;
    this.#lastTime = currentTime;
    const rendered = currentTime - performance.now() / 1000;
    const reading = MAY_ASK ? this.#heard(rendered) : rendered;
    this.#readings = [...this.#readings, reading].slice(-READINGS_KEPT);
  }

  /** For when the context has stood still. */
  forget() {
    this.#readings = [];
    this.#lastTime = this.#context.currentTime;
  }

  /**
   * A reading that allows for the way to the speaker.
   * @param {number} rendered The context's time, less the page's.
   */
  #heard(rendered) {
    const { baseLatency = 0, outputLatency = 0 } = this.#context;
    const { contextTime = 0, performanceTime = 0 } = this.#context.getOutputTimestamp?.() ?? {};
    const stamped = contextTime - performanceTime / 1000;
    // A stamp is steadier than `currentTime`, but is no use if it is stale or leaves out the way to the speaker.
    const isSound = rendered - stamped >= outputLatency / 2 && rendered - stamped < outputLatency + 0.25;
    return isSound ? stamped : rendered - baseLatency - outputLatency;
  }
}
