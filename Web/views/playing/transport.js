// The controls of one player, which Home, the bar and Now Playing share.

import { h, show } from "../../lib/dom.js";
import { clock } from "../../lib/format.js";
import { can, deviceWith } from "../../state/devices.js";
import { setListening } from "../../state/listening.js";
import { command, isPlaying, positionOf, statusOf, tvSoundIn } from "../../state/players.js";
import { iconButton, slider } from "../../ui/controls.js";
import { artwork, picture } from "../../ui/parts.js";

/** @param {string} id */
export function hasMedia(id) {
  if (tvSoundIn(id)) return true;
  const status = statusOf(id);
  return Boolean(status && (status.state !== "stopped" || status.uri || status.queueLength));
}

/** @param {string} id */
export function cover(id) {
  /** @type {() => Parameters<typeof artwork>} */
  const look = () => {
    const status = statusOf(id);
    return tvSoundIn(id) ? [null, "tv", ""] : [status?.artwork, status?.kind ?? "audio", status?.title ?? ""];
  };
  return show(look, (parts) => artwork(...parts));
}

/**
 * The cover's colours as light behind whatever holds this.
 * @param {string} id
 */
export function glow(id) {
  const light = show(
    () => statusOf(id)?.artwork,
    (url) => url && picture(url),
  );
  return h("div.glow", { "data-on": () => isPlaying(id) }, light);
}

/**
 * Plays or pauses. A TV's sound cannot wait, so for that it stops.
 * @param {string} id
 * @param {{primary?: boolean}} [look]
 */
export function playButton(id, { primary } = {}) {
  const verb = () => (tvSoundIn(id) ? "stop" : isPlaying(id) ? "pause" : "play");
  const press = () => {
    const sound = tvSoundIn(id);
    return sound ? setListening(sound.tv, sound.id, false) : command(id, isPlaying(id) ? "pause" : "resume");
  };
  return iconButton(verb, () => ({ stop: "Stop", pause: "Pause", play: "Play" })[verb()], press, {
    "data-primary": primary,
    disabled: () => !hasMedia(id),
    "data-state": () => statusOf(id)?.state,
  });
}

/**
 * @param {string} id
 * @param {"next" | "previous"} way
 */
export function skipButton(id, way) {
  return iconButton(way, way === "next" ? "Next" : "Previous", () => command(id, way), {
    disabled: () => !statusOf(id)?.queueLength,
    hidden: () => tvSoundIn(id) !== undefined,
  });
}

/** @param {string} id */
export function transport(id) {
  const shuffles = () => Boolean(statusOf(id)?.shuffle);
  const repeats = () => statusOf(id)?.repeats ?? "off";
  const following = () => ({ off: "all", all: "one", one: "off" })[repeats()];
  const disabled = () => !statusOf(id)?.queueLength;
  return h(
    "div.transport",
    {},
    iconButton("shuffle", "Shuffle", () => command(id, "mode", { shuffle: !shuffles() }), {
      "aria-pressed": shuffles,
      disabled,
    }),
    skipButton(id, "previous"),
    playButton(id, { primary: true }),
    skipButton(id, "next"),
    iconButton(
      () => (repeats() === "one" ? "repeatOne" : "repeat"),
      () => `Repeat: ${repeats()}`,
      () => command(id, "mode", { repeats: following() }),
      { "aria-pressed": () => repeats() !== "off", disabled },
    ),
  );
}

/**
 * For a film or a book, where jumping a little matters and shuffling does not.
 * @param {string} id
 */
export function storyTransport(id) {
  const disabled = () => !statusOf(id)?.canSeek || statusOf(id)?.state === "stopped";
  const jump = { class: "round jump", disabled };
  return h(
    "div.transport",
    {},
    skipButton(id, "previous"),
    iconButton("back10", "10 seconds back", () => command(id, "seek", { offset: -10 }), jump),
    playButton(id, { primary: true }),
    iconButton("forward30", "30 seconds forward", () => command(id, "seek", { offset: 30 }), jump),
    skipButton(id, "next"),
  );
}

/**
 * @param {string} id
 * @param {Node} [middle] It stands between the two times.
 */
export function scrubber(id, middle) {
  const duration = () => Math.floor(statusOf(id)?.duration ?? 0);
  const { input, shown } = slider({
    label: "Position",
    max: duration,
    value: () => (duration() ? Math.floor(positionOf(id)) : 0),
    set: (position) => command(id, "seek", { position }),
    isDisabled: () => !duration() || !statusOf(id)?.canSeek || statusOf(id)?.state === "stopped",
    onRelease: true,
    describe: (position) => `${clock(position)} of ${clock(duration())}`,
  });
  const elapsed = () => clock(duration() ? shown() : positionOf(id));
  const left = () => (duration() ? `−${clock(duration() - shown())}` : statusOf(id)?.kind === "radio" && "Live");
  return h("div.scrubber", {}, input, h("span.detail", {}, elapsed), middle, h("span.detail", {}, left));
}

/** @param {string} id */
export function volumeControl(id) {
  const isMuted = () => Boolean(statusOf(id)?.muted);
  const { input, shown } = slider({
    label: () => `Volume of ${deviceWith(id)?.name}`,
    value: () => statusOf(id)?.volume ?? 0,
    set: (level) => command(id, "volume", { level }),
  });
  const mute = iconButton(
    () => (isMuted() ? "muted" : "volume"),
    "Mute",
    () => command(id, "mute", { muted: !isMuted() }),
    { "aria-pressed": isMuted },
  );
  const hidden = () => !can(id, "volume") || statusOf(id)?.volume == null;
  return h("div.volume", { hidden }, mute, input, h("span.detail", {}, shown));
}
