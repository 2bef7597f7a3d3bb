// Private listening: a TV's sound in this browser, by WebRTC.

import { api, path } from "./api.js";
import { sleep } from "./sleep.js";
import { connect } from "./whep.js";

const REPORT_INTERVAL = 1000;
const LONGEST_WAKING = 3000;
const NO_ROUTE = "The connection to the hub was lost. If no sound came at all, its firewall may be blocking UDP.";

/**
 * @typedef {object} Listening
 * @property {() => void} stop
 * @property {Promise<string | null>} ended Settles when the sound stops, with the cause unless `stop` was called.
 * @property {RTCPeerConnection} peer
 */

/**
 * Starts listening to a device. Call it straight from a tap: phones allow sound only then.
 * @param {string} device
 * @returns {Promise<Listening>}
 */
export async function listen(device) {
  const audio = new Audio();
  const route = path`/devices/${device}`;
  const sound = new MediaStream();
  audio.srcObject = sound;
  const allowed = audio.play().then(
    () => true,
    () => false,
  );

  let listener = "";
  const output = new AudioContext();
  await untilRunning(output);
  const connection = await connect({
    audio: true,
    async exchange(offer) {
      const { id, answer } = await api("POST", `${route}/listeners`, { offer });
      listener = `/listeners/${id}`;
      return answer;
    },
  }).catch((error) => {
    output.close();
    throw error;
  });
  for (const track of connection.stream.getTracks()) sound.addTrack(track);

  /** @type {string | null | undefined} Undefined unless this page ended it. */
  let cause;
  /** @param {string | null} why */
  function end(why) {
    if (cause === undefined) cause = why;
    connection.close();
  }
  // The TV must not stay silent for a page that makes no sound.
  allowed.then((isAllowed) => isAllowed || end("The browser did not allow sound. Tap again."));
  reportLatency(connection.peer, listener).then(connection.close);

  const ended = connection.closed.then(async () => {
    const why = cause;
    audio.srcObject = null;
    output.close();
    await api("DELETE", listener).catch(() => {});
    if (why !== undefined) return why;
    const status = await api("GET", `${route}/listening`).catch(() => null);
    return status?.problem ?? NO_ROUTE;
  });
  return { stop: () => end(null), ended, peer: connection.peer };
}

/**
 * Waits for the sound output to wake. Packets that arrive before it takes any pile up in the jitter buffer, which
 * Chromium then drains by only about 55 ms a second.
 * @param {AudioContext} output
 */
async function untilRunning(output) {
  const deadline = performance.now() + LONGEST_WAKING;
  while (output.currentTime < 0.15 && performance.now() < deadline) await sleep(20);
}

/**
 * Tells the hub how late the sound is, so that the TV's picture can wait as long. Returns when either side has left.
 * @param {RTCPeerConnection} peer
 * @param {string} listener
 */
async function reportLatency(peer, listener) {
  const measure = latencyMeter(peer);
  while (peer.signalingState !== "closed") {
    try {
      const { buffer, output } = await measure();
      // Until sound has played there is nothing to tell, but the answer still shows whether the hub has given up.
      await api("PUT", listener, { latency: buffer > 0 ? Math.round(buffer + output) : null });
    } catch (error) {
      // One report that is lost on the way is no reason to stop the sound.
      if (/** @type {{kind?: string}} */ (error).kind === "notFound") return;
    }
    await sleep(REPORT_INTERVAL);
  }
}

/**
 * Makes a function that gives the mean milliseconds that sound spent in the jitter buffer, and then on its way to
 * the speaker, since its last call. Browsers other than Chromium do not tell the second.
 * `bench/remote` imports it too.
 * @param {RTCPeerConnection} peer
 */
export function latencyMeter(peer) {
  const last = { buffer: { total: 0, count: 0, mean: 0 }, output: { total: 0, count: 0, mean: 0 } };

  /** @param {"buffer" | "output"} part @param {number} [total] @param {number} [count] */
  function update(part, total = 0, count = 0) {
    const before = last[part];
    if (count > before.count)
      last[part] = { total, count, mean: (1000 * (total - before.total)) / (count - before.count) };
  }

  return async () => {
    for (const entry of (await peer.getStats()).values()) {
      if (entry.type === "inbound-rtp") update("buffer", entry.jitterBufferDelay, entry.jitterBufferEmittedCount);
      if (entry.type === "media-playout") update("output", entry.totalPlayoutDelay, entry.totalSamplesCount);
    }
    return { buffer: last.buffer.mean, output: last.output.mean };
  };
}
