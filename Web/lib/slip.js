// Keeps sound in time by repeating or dropping single frames, where that is heard least.

/** Steering begins at this many seconds off, and goes on until there is no error left. */
const TOLERANCE = 0.0005;
/** One frame of a chunk slips for each of these seconds off. */
const ERROR_PER_SLIP = 0.001;
/** The most by which the speed changes. */
const STEEPEST = 0.003;

/**
 * How many frames a chunk should gain, or lose if negative.
 * @param {number} early By how many frames it would begin too soon.
 * @param {{frames: number, rate: number, before: number}} chunk `before` is the answer for the one before it.
 */
export function slipFor(early, { frames, rate, before }) {
  const off = Math.abs(early) / rate;
  if (off < TOLERANCE && early * before <= 0) return 0;
  return Math.sign(early) * Math.min(Math.ceil(off / ERROR_PER_SLIP), Math.floor(frames * STEEPEST));
}

/**
 * The two sides of a chunk, longer by `slip` frames. Each slips where its stretch of the chunk is flattest.
 * @param {Int16Array} samples Left and right in turn.
 * @param {number} slip
 */
export function sidesOf(samples, slip) {
  const frames = samples.length / 2;
  const stretch = Math.floor(frames / Math.abs(slip));
  const places = Array.from({ length: Math.abs(slip) }, (_, n) => flattest(samples, n * stretch, (n + 1) * stretch));
  return [0, 1].map((side) => {
    const sound = new Float32Array(frames + slip);
    for (let from = 0, to = 0, next = 0; from < frames; from++) {
      const slips = from === places[next];
      if (slips) next++;
      for (let copies = slips ? 1 + Math.sign(slip) : 1; copies > 0; copies--) {
        sound[to++] = samples[2 * from + side] / 32768;
      }
    }
    return sound;
  });
}

/**
 * The frame, between two others, whose neighbours differ least from it.
 * @param {Int16Array} samples
 * @param {number} first
 * @param {number} end
 */
function flattest(samples, first, end) {
  /** @param {number} at */
  const slope = (at) => Math.abs(samples[at + 2] - samples[at]) + Math.abs(samples[at] - samples[at - 2]);
  let [best, least] = [first, Number.POSITIVE_INFINITY];
  for (let frame = first + 1; frame < end - 1; frame++) {
    const steepness = slope(2 * frame) + slope(2 * frame + 1);
    if (steepness < least) [best, least] = [frame, steepness];
  }
  return best;
}
