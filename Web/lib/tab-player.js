// Makes this tab a device that anyone in the home can play to. The hub keeps its queue and sends it commands.

import { ApiError, api, path, RETRY, ROOT, SILENCE } from "./api.js";
import { sleep } from "./sleep.js";
import { TabMedia } from "./tab-media.js";

/** @import { TabSync } from "./tab-sync.js" */

/**
 * @typedef {import("./tab-media.js").MediaStatus & {device?: string, connected: boolean, closed: boolean}} TabStatus
 * `device` is its id among the hub's devices. Once `closed`, it is no longer a player, and `problem` may say why.
 */

/**
 * @typedef {object} Command
 * @property {number} serial
 * @property {"hello" | "play" | "pause" | "resume" | "stop" | "seek" | "volume" | "subtitles"} action
 * @property {string} [device]
 * @property {import("./tab-media.js").Track} [track]
 * @property {string} [subtitles]
 * @property {number} [position]
 * @property {number} [volume]
 * @property {boolean} [muted]
 */

/** The same for every tab of this browser, so that the hub has its queue again after a reload. */
function lastingID() {
  const fresh = crypto.getRandomValues(new Uint32Array(4)).join("");
  try {
    const id = localStorage.getItem("tab-player-id") ?? fresh;
    localStorage.setItem("tab-player-id", id);
    return id;
  } catch {
    return fresh;
  }
}

/**
 * Reads server-sent events. `EventSource` would not do, since it cannot send a body.
 * @param {ReadableStream<BufferSource>} body
 * @returns {AsyncGenerator<{name: string, data: any}>}
 */
async function* eventsIn(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const blocks = (rest + part.value).split("\n\n");
    rest = blocks.pop() ?? "";
    for (const block of blocks) {
      const [, name, data] = /^event: (\w+)\ndata: ([\s\S]*)/.exec(block) ?? [];
      if (name) yield { name, data: JSON.parse(data) };
    }
  }
}

/** What a group's sound plays through. Like an element, it may make sound only if a tap made it. */
function soundOutput() {
  try {
    return new AudioContext({ latencyHint: "playback" });
  } catch {
    // The tab can still join a group as any player that fetches does.
    return undefined;
  }
}

class TabPlayer {
  #id = lastingID();
  #route = path`/tabs/${this.#id}`;
  #output = soundOutput();
  /** @type {TabSync | undefined} */
  #sync;
  #link = new AbortController();
  #media;
  #onChange;
  /** @type {{device?: string, connected: boolean, closed: boolean, problem?: string}} */
  #standing = { connected: false, closed: false };
  #serial = 0;
  #reported = "";
  #isReporting = false;

  /** @param {Parameters<typeof playHere>[0]} options */
  constructor({ name, stage, onChange = () => {} }) {
    this.#onChange = onChange;
    /** @param {string} offer */
    const exchange = async (offer) =>
      (await api("POST", path`/devices/${this.#standing.device ?? ""}/screen/watch`, { offer })).answer;
    this.#media = new TabMedia(stage, () => this.#changed(), exchange);
    this.#stayConnected(name);
  }

  /** @returns {TabStatus} */
  get status() {
    return { ...this.#media.status, ...this.#standing };
  }

  /**
   * Falls silent and leaves the list of devices.
   * @param {string} [problem]
   */
  stop(problem) {
    if (this.#standing.closed) return;
    this.#standing = { connected: false, closed: true, problem };
    this.#link.abort();
    this.#media.remove();
    this.#sync?.remove();
    this.#output?.close();
    this.#onChange(this.status);
  }

  /**
   * The track plays on while the hub is away.
   * @param {string} name
   */
  async #stayConnected(name) {
    await this.#prepareSync(name);
    while (!this.#standing.closed) {
      const failure = await this.#listen(name).catch((error) => error);
      if (failure instanceof ApiError) return this.stop(failure.message);
      this.#standing.connected = false;
      this.#sync?.disconnect();
      this.#changed();
      await sleep(RETRY);
    }
  }

  /** @param {string} name */
  async #prepareSync(name) {
    const context = this.#output;
    const code = await import("./tab-sync.js").catch(() => undefined);
    if (!context || !code || this.#standing.closed) return;
    this.#sync = new code.TabSync({ context, route: `${ROOT}${this.#route}/sync`, id: this.#id, name });
  }

  /** @param {string} name */
  async #listen(name) {
    const link = new AbortController();
    this.#link = link;
    let watchdog = setTimeout(() => link.abort(), SILENCE);
    const response = await fetch(ROOT + this.#route, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ name, ...this.#media.formats }),
      signal: link.signal,
    });
    if (!response.ok || !response.body) throw new ApiError((await response.json()).error ?? {});
    for await (const event of eventsIn(response.body)) {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => link.abort(), SILENCE);
      if (event.name === "failure") throw new ApiError(event.data);
      if (event.name === "message") this.#obey(event.data);
    }
  }

  /** @param {Command} command */
  #obey(command) {
    const media = this.#media;
    const actions = {
      hello: () => {
        this.#standing = { device: command.device, connected: true, closed: false };
        this.#reported = "";
        this.#sync?.connect();
      },
      play: () => command.track && media.play(command.track, command.subtitles),
      pause: () => media.pause(),
      resume: () => media.resume(),
      stop: () => media.stop(),
      seek: () => media.seek(command.position ?? 0),
      subtitles: () => media.showSubtitles(command.subtitles),
      volume: () => media.setLevels(command),
    };
    actions[command.action]?.();
    this.#serial = command.serial;
    this.#changed();
  }

  #changed() {
    if (this.#standing.closed) return;
    this.#sync?.setLevels(this.#media.status);
    this.#onChange(this.status);
    this.#report();
  }

  /** One report at a time, so that they arrive in order, and the position only once a second. */
  async #report() {
    const report = { ...this.#media.status, serial: this.#serial };
    const summary = JSON.stringify({ ...report, position: Math.floor(report.position) });
    if (this.#isReporting || !this.#standing.connected || summary === this.#reported) return;
    this.#isReporting = true;
    this.#reported = summary;
    try {
      await api("PUT", `${this.#route}/state`, report);
    } catch {
      // Connecting again sends the whole state afresh.
      this.#standing.connected = false;
      this.#link.abort();
    }
    this.#isReporting = false;
    this.#report();
  }
}

/**
 * Call it while handling a tap: browsers let a page make sound only after one.
 * @param {object} options
 * @param {string} options.name What others see in their lists of devices.
 * @param {HTMLElement} options.stage Where videos and photos appear.
 * @param {(status: TabStatus) => void} [options.onChange]
 */
export function playHere(options) {
  return new TabPlayer(options);
}
