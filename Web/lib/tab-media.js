// What a tab plays with: one video element, which also plays sound, and one image.

import { ROOT } from "./api.js";
import { feedPlaylist, isOwnPlaylist } from "./hls-feed.js";
import { formatsOf, SCREEN_TYPE } from "./tab-formats.js";

/**
 * @typedef {object} Track
 * @property {string} url
 * @property {"audio" | "video" | "image" | "radio"} kind
 * @property {string} [mimeType]
 * @property {string} [title]
 * @property {string} [artist]
 * @property {string} [album]
 * @property {string} [artwork]
 * @property {number} [duration]
 */

/**
 * @typedef {object} MediaStatus
 * @property {"playing" | "paused" | "stopped" | "buffering"} state
 * @property {Track} [track]
 * @property {number} position
 * @property {number} volume
 * @property {boolean} muted
 * @property {boolean} ended
 * @property {string} [problem]
 * @property {boolean} needsTap
 */

/**
 * Reads SRT subtitles, skipping any block without times.
 * @param {string} text
 * @returns {VTTCue[]}
 */
function cuesOf(text) {
  /** @param {string} time */
  const seconds = (time) =>
    time
      .replace(",", ".")
      .split(":")
      .reduce((sum, part) => sum * 60 + Number(part), 0);
  return text.split(/\r?\n\s*\n/).flatMap((block) => {
    const found = /(\d+:\d+:\d+[,.]\d+) *--> *(\d+:\d+:\d+[,.]\d+).*\r?\n([\s\S]*)/.exec(block);
    return found ? [new VTTCue(seconds(found[1]), seconds(found[2]), found[3].trim())] : [];
  });
}

/**
 * A secure page may not fetch by plain HTTP. The only such addresses that it is given are on the hub's media port,
 * which the API serves too.
 * @param {string} url
 */
function reachable(url) {
  if (location.protocol !== "https:" || !/^http:/i.test(url)) return url;
  const { pathname, search } = new URL(url);
  return `${location.origin}${ROOT}/media-port${pathname}${search}`;
}

export class TabMedia {
  // Phones let only an element that a tap has started play by itself, so every track uses this one.
  #video = document.createElement("video");
  #image = document.createElement("img");
  #captions = this.#video.addTextTrack("subtitles", "Subtitles");
  /** @type {Track | undefined} */
  #track;
  #isStopped = true;
  #hasEnded = false;
  /** @type {string | undefined} */
  #problem;
  #needsTap = false;
  /** Ends the feeding of a playlist or a screen. */
  #feeding = new AbortController();
  #changed;
  #exchange;

  /**
   * @param {HTMLElement} stage Gets the two elements, each hidden while it has nothing to show.
   * @param {() => void} changed Called when `status` may have changed.
   * @param {(offer: string) => Promise<string>} exchange Gets the answer of the screen that is to be shown.
   */
  constructor(stage, changed, exchange) {
    this.#changed = changed;
    this.#exchange = exchange;
    const video = this.#video;
    video.playsInline = video.controls = video.hidden = this.#image.hidden = true;
    this.#captions.mode = "showing";
    stage.append(video, this.#image);
    for (const name of ["playing", "pause", "waiting", "seeked", "timeupdate", "durationchange", "volumechange"]) {
      video.addEventListener(name, changed);
    }
    video.addEventListener("ended", () => this.#finish({ ended: true }));
    video.addEventListener("error", () => this.#finish({ problem: "The browser could not fetch or decode it." }));
    this.#image.addEventListener("error", () => this.#finish({ problem: "The browser could not show the photo." }));
    this.#image.addEventListener("load", changed);
    // A first load within the user's tap is what unlocks the element.
    video.load();
  }

  /** What this browser can and cannot play. */
  get formats() {
    return formatsOf(this.#video);
  }

  /** @returns {MediaStatus} */
  get status() {
    const { currentTime, duration, volume, muted } = this.#video;
    const isTimed = Number.isFinite(duration) && this.#track?.duration === undefined;
    return {
      state: this.#state,
      track: this.#track && (isTimed ? { ...this.#track, duration } : this.#track),
      position: currentTime,
      volume: Math.round(volume * 100),
      muted,
      ended: this.#hasEnded,
      problem: this.#problem,
      needsTap: this.#needsTap,
    };
  }

  /** @returns {MediaStatus["state"]} */
  get #state() {
    if (this.#isStopped) return "stopped";
    if (this.#track?.kind === "image") return this.#image.complete ? "playing" : "buffering";
    if (this.#video.paused && !this.#video.ended) return "paused";
    return this.#video.readyState >= HTMLMediaElement.HAVE_FUTURE_DATA || this.#video.ended ? "playing" : "buffering";
  }

  /**
   * @param {Track} track
   * @param {string} [subtitles] SRT.
   */
  play(track, subtitles) {
    this.#track = track;
    this.showSubtitles(subtitles);
    if ("mediaSession" in navigator) {
      const { title, artist, album, artwork } = track;
      navigator.mediaSession.metadata = new MediaMetadata({
        title,
        artist,
        album,
        artwork: artwork ? [{ src: reachable(artwork) }] : [],
      });
    }
    this.stop();
    this.resume();
  }

  /** @param {string} [subtitles] SRT. */
  showSubtitles(subtitles = "") {
    for (const cue of Array.from(this.#captions.cues ?? [])) this.#captions.removeCue(cue);
    for (const cue of cuesOf(subtitles)) this.#captions.addCue(cue);
  }

  resume() {
    const track = this.#track;
    if (!track) return;
    const element = track.kind === "image" ? this.#image : this.#video;
    if (this.#isStopped) this.#load(track, element);
    this.#isStopped = this.#hasEnded = this.#needsTap = false;
    this.#problem = undefined;
    element.hidden = track.kind !== "image" && track.kind !== "video";
    this.#image.alt = track.title ?? "";
    if (element !== this.#video) return;
    // Any other failure comes as an error event too.
    this.#video.play().catch((error) => {
      if (error.name !== "NotAllowedError") return;
      this.#needsTap = true;
      this.#finish({ problem: "The browser wants a tap on its page first." });
    });
  }

  /**
   * @param {Track} track
   * @param {HTMLImageElement | HTMLVideoElement} element
   */
  #load(track, element) {
    this.#feeding = new AbortController();
    const { signal } = this.#feeding;
    /** @param {string} [problem] */
    const finish = (problem) => signal.aborted || this.#finish({ problem });
    if (track.mimeType === SCREEN_TYPE) {
      this.#showScreen(signal).then(
        () => finish(),
        (error) => finish(error.message),
      );
    } else if (isOwnPlaylist(track)) {
      const feeding = feedPlaylist(this.#video, reachable(track.url), signal);
      feeding.catch(() => finish("The browser could not fetch or decode it."));
    } else {
      element.src = reachable(track.url);
    }
  }

  /**
   * Settles when the screen's connection has closed.
   * @param {AbortSignal} signal
   */
  async #showScreen(signal) {
    // The element has its source at once, since it is told to play before the connection is made.
    const shown = new MediaStream();
    this.#video.srcObject = shown;
    const { connect } = await import("./whep.js");
    signal.throwIfAborted();
    const { stream, closed, close } = await connect({ video: true, audio: true, exchange: this.#exchange });
    if (signal.aborted) return close();
    signal.addEventListener("abort", close);
    for (const track of stream.getTracks()) shown.addTrack(track);
    await closed;
  }

  pause() {
    this.#video.pause();
  }

  /** @param {number} seconds */
  seek(seconds) {
    // An empty element would keep the time for whatever it plays next.
    if (!this.#isStopped) this.#video.currentTime = seconds;
  }

  /** @param {{volume?: number, muted?: boolean}} levels */
  setLevels({ volume, muted }) {
    if (volume !== undefined) this.#video.volume = volume / 100;
    if (muted !== undefined) this.#video.muted = muted;
  }

  /** Also lets go of the connection, which may be holding a conversion open. */
  stop() {
    this.#isStopped = this.#video.hidden = this.#image.hidden = true;
    this.#hasEnded = false;
    this.#feeding.abort();
    this.#image.removeAttribute("src");
    this.#video.removeAttribute("src");
    this.#video.srcObject = null;
    this.#video.load();
  }

  remove() {
    this.stop();
    this.#video.remove();
    this.#image.remove();
  }

  /** @param {{ended?: boolean, problem?: string}} outcome */
  #finish({ ended = false, problem }) {
    if (this.#isStopped) return;
    this.stop();
    [this.#hasEnded, this.#problem] = [ended, problem];
    this.#changed();
  }
}
