// The hub's clock as this page sees it: a line through the quickest exchanges of the last few bursts. In milliseconds.

/** @typedef {{sent: number, received: number, answered: number, back: number}} Exchange The middle two are the hub's. */

const BURSTS_KEPT = 24;
/** A page's clock moves in steps, so no exchange is better than this. */
const GRAIN = 0.2;
/** How far apart two clocks' rates are likely to be. It keeps a few close readings from making a steep line. */
const USUAL_DRIFT = 100e-6;
/** A reading that is off by more than this and its round trip means that a clock has stood still, as in sleep. */
const LEAP = 10;

export class HubClock {
  /** @type {{at: number, offset: number, weight: number}[]} */
  #readings = [];
  #line = { at: 0, offset: 0, drift: 0 };

  /** How many bursts it rests on. */
  get bursts() {
    return this.#readings.length;
  }

  /**
   * The `performance.now()` at which the hub's clock shows a time.
   * @param {number} time
   */
  local(time) {
    const { at, offset, drift } = this.#line;
    return at + (time - offset - at) / (1 + drift);
  }

  /** @param {Exchange[]} burst */
  note(burst) {
    /** @param {Exchange} exchange */
    const trip = ({ sent, received, answered, back }) => Math.max(0, back - sent - (answered - received));
    const best = burst.reduce((a, b) => (trip(b) < trip(a) ? b : a));
    const [at, theirs] = [(best.sent + best.back) / 2, (best.received + best.answered) / 2];
    if (Math.abs(this.local(theirs) - at) > LEAP + trip(best)) this.#readings = [];
    const reading = { at, offset: theirs - at, weight: (GRAIN + trip(best) / 2) ** -2 };
    this.#readings = [...this.#readings, reading].slice(-BURSTS_KEPT);
    this.#fit();
  }

  #fit() {
    /** @param {(reading: {at: number, offset: number}) => number} term */
    const sum = (term) => this.#readings.reduce((total, reading) => total + reading.weight * term(reading), 0);
    const at = sum((reading) => reading.at) / sum(() => 1);
    const offset = sum((reading) => reading.offset) / sum(() => 1);
    const spread = sum((reading) => (reading.at - at) ** 2) + USUAL_DRIFT ** -2;
    this.#line = { at, offset, drift: sum((reading) => (reading.at - at) * (reading.offset - offset)) / spread };
  }
}
