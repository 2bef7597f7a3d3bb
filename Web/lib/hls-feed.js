// Plays the hub's own HLS through Media Source Extensions. It knows only what the hub writes: one finished list of
// fragmented MP4, with picture and sound together.

import { sleep } from "./sleep.js";
import { MP4_CODECS, usesMediaSource } from "./tab-formats.js";

/** @typedef {{url: string, start: number, end: number}} Segment Times are in seconds. */

/** The hub's timestamps are the film's plus this: see `FFmpegCall.timestampOffset`. */
const TIMESTAMP_OFFSET = 10;
/** How many seconds are kept ready ahead of the position. The browser drops old parts as it needs room. */
const AHEAD = 20;
/** The hub may be restarting. */
const ATTEMPTS = 4;
const RETRY = 1500;

/** @param {{url: string, mimeType?: string}} track */
export const isOwnPlaylist = ({ url, mimeType }) =>
  usesMediaSource && mimeType === "application/vnd.apple.mpegurl" && /\/stream\/\w+\.m3u8$/.test(url);

/**
 * @param {string} url
 * @param {AbortSignal} signal
 */
async function fetched(url, signal) {
  for (let attempt = 1; ; attempt++) {
    try {
      const response = await fetch(url, { signal });
      if (!response.ok) throw new Error(`The hub answered ${response.status}.`);
      return await response.arrayBuffer();
    } catch (error) {
      if (signal.aborted || attempt === ATTEMPTS) throw error;
      await sleep(RETRY);
    }
  }
}

/**
 * @param {string} text
 * @param {string} base
 */
function parse(text, base) {
  /** @type {Segment[]} */
  const segments = [];
  for (const [, seconds, address] of text.matchAll(/#EXTINF:([\d.]+),\n(.+)/g)) {
    const start = segments.at(-1)?.end ?? 0;
    segments.push({ url: new URL(address, base).href, start, end: start + Number(seconds) });
  }
  const header = new URL(/#EXT-X-MAP:URI="(.+?)"/.exec(text)?.[1] ?? "", base).href;
  return { segments, header, start: Number(/TIME-OFFSET=([\d.]+)/.exec(text)?.[1] ?? 0) };
}

/** @param {ArrayBuffer} header */
function typeOf(header) {
  const text = new TextDecoder("latin1").decode(header);
  const names = Object.values(MP4_CODECS).flatMap(({ name, box }) => (text.includes(box) ? [name] : []));
  return `video/mp4; codecs="${names.join(",")}"`;
}

/**
 * Settles at the first of some events, and fails if the feeding ends before.
 * @param {EventTarget} target
 * @param {string[]} names
 * @param {AbortSignal} signal
 */
async function nextEvent(target, names, signal) {
  signal.throwIfAborted();
  const done = new AbortController();
  await new Promise((resolve) => {
    for (const name of names) target.addEventListener(name, resolve, { signal: done.signal });
    signal.addEventListener("abort", resolve, { signal: done.signal });
  });
  done.abort();
  signal.throwIfAborted();
}

/** Keeps one source buffer filled around a video's position. */
class Feed {
  #video;
  #source;
  #buffer;
  #signal;
  #segments;
  /** Set by a seek, so that one is noticed across a fetch. */
  #hasMoved = true;

  /**
   * @param {HTMLVideoElement} video
   * @param {MediaSource} source
   * @param {{type: string, segments: Segment[]}} media
   * @param {AbortSignal} signal
   */
  constructor(video, source, { type, segments }, signal) {
    this.#segments = segments;
    this.#video = video;
    this.#source = source;
    this.#signal = signal;
    this.#buffer = source.addSourceBuffer(type);
    this.#buffer.timestampOffset = -TIMESTAMP_OFFSET;
    const noteSeek = () => {
      this.#hasMoved = true;
    };
    video.addEventListener("seeking", noteSeek, { signal });
    video.addEventListener("waiting", () => this.#crossGap(), { signal });
  }

  /** @param {ArrayBuffer} bytes */
  async append(bytes) {
    while (bytes.byteLength > 0) {
      try {
        this.#buffer.appendBuffer(bytes);
        return await nextEvent(this.#buffer, ["updateend"], this.#signal);
      } catch (error) {
        if (!(error instanceof DOMException && error.name === "QuotaExceededError")) throw error;
        // Room is made by playing on.
        await nextEvent(this.#video, ["timeupdate", "seeking"], this.#signal);
        await this.#dropPlayed();
      }
    }
  }

  /**
   * A cut may lie a little after its stated time, so a time just past one is sought in the segment before.
   * @param {number} time
   */
  #holding(time) {
    return Math.max(0, this.#segments.filter(({ start }) => start <= time - 0.5).length - 1);
  }

  async run() {
    let next = 0;
    for (;;) {
      if (this.#hasMoved) next = this.#holding(this.#readyUntil());
      this.#hasMoved = false;
      const segment = this.#segments[next];
      if (segment && segment.start < this.#video.currentTime + AHEAD) {
        await this.append(await fetched(segment.url, this.#signal));
        this.#crossGap();
        next++;
        continue;
      }
      if (!segment && this.#source.readyState === "open") this.#source.endOfStream();
      await nextEvent(this.#video, ["timeupdate", "seeking"], this.#signal);
    }
  }

  #ranges() {
    const { buffered } = this.#video;
    return Array.from({ length: buffered.length }, (_, index) => ({
      start: buffered.start(index),
      end: buffered.end(index),
    }));
  }

  /** The end of what is buffered from the position on. */
  #readyUntil() {
    const time = this.#video.currentTime;
    return this.#ranges().find(({ start, end }) => start <= time && time < end)?.end ?? time;
  }

  /** A recording may begin, or go on, a little after the position. A browser would wait there for ever. */
  #crossGap() {
    const time = this.#video.currentTime;
    if (this.#readyUntil() > time + 0.3) return;
    const following = this.#ranges().find(({ start }) => start > time && start < time + 5);
    if (following) this.#video.currentTime = following.start + 0.01;
  }

  /** Drops the segments before the one that is playing. A cut inside that one would take its key frame. */
  async #dropPlayed() {
    const end = (this.#segments[this.#holding(this.#video.currentTime)]?.start ?? 0) - 1;
    if ((this.#ranges()[0]?.start ?? end) >= end) return;
    this.#buffer.remove(0, end);
    await nextEvent(this.#buffer, ["updateend"], this.#signal);
  }
}

/**
 * Feeds a playlist to a video until `signal` ends that. It settles only by failing.
 * @param {HTMLVideoElement} video
 * @param {string} url
 * @param {AbortSignal} signal
 */
export async function feedPlaylist(video, url, signal) {
  const source = new MediaSource();
  const address = URL.createObjectURL(source);
  video.src = address;
  await nextEvent(source, ["sourceopen"], signal).finally(() => URL.revokeObjectURL(address));
  const { segments, header, start } = parse(new TextDecoder().decode(await fetched(url, signal)), url);
  source.duration = segments.at(-1)?.end ?? 0;
  // Before the header has come, this sets where the playing will begin.
  if (start > 0 && video.currentTime === 0) video.currentTime = start;
  const bytes = await fetched(header, signal);
  const feed = new Feed(video, source, { type: typeOf(bytes), segments }, signal);
  await feed.append(bytes);
  await feed.run();
}
