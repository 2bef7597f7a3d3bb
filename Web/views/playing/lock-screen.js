// The room's controls on the lock screen and the media keys, through Media Session.
// Browsers show them only for a page that makes sound, so the page plays silence while another device plays.

import { stayConnected } from "../../lib/connection.js";
import { preference } from "../../lib/preferences.js";
import { derived, effect, onCleanup } from "../../lib/signals.js";
import { command, currentRoom, hasControlled, isGrouped, isPlaying, roomName, statusOf } from "../../state/players.js";
import { attempt } from "../../ui/toast.js";
import { hereDevice } from "./here.js";

export const usesLockScreen = preference("lockScreen", true);

/** A WAV file of ten seconds: Chromium gives no controls to a sound under five. */
function silence() {
  const [rate, length] = [8000, 80_000];
  const words = (/** @type {number[]} */ ...values) => new Uint32Array(values);
  const pcmMono = 1 | (1 << 16);
  const oneByteOfEightBits = 1 | (8 << 16);
  const header = ["RIFF", words(36 + length), "WAVEfmt ", words(16, pcmMono, rate, rate, oneByteOfEightBits)];
  const samples = new Uint8Array(length).fill(128);
  return URL.createObjectURL(new Blob([...header, "data", words(length), samples], { type: "audio/wav" }));
}

export function useLockScreen() {
  if (!("mediaSession" in navigator)) return;
  const { mediaSession } = navigator;
  const isActive = (/** @type {string | undefined} */ id) => id && (statusOf(id)?.state ?? "stopped") !== "stopped";
  // What this tab plays itself always has the controls.
  const room = derived(() => {
    const id = isActive(hereDevice()) ? hereDevice() : usesLockScreen.value ? currentRoom()?.id : undefined;
    return isActive(id) ? id : undefined;
  });

  // A group's sound comes through Web Audio, for which browsers show no controls.
  const needsSilence = derived(() => (room() === hereDevice() ? isGrouped(room() ?? "") : hasControlled.value));

  effect(() => {
    const id = room();
    if (!id) return;
    publish(id);
    if (!needsSilence()) return;
    stayConnected();
    const sound = new Audio(silence());
    sound.loop = true;
    const plays = derived(() => isPlaying(id));
    effect(() => (plays() ? sound.play().catch(() => {}) : sound.pause()));
    onCleanup(() => {
      URL.revokeObjectURL(sound.src);
      sound.removeAttribute("src");
      sound.load();
    });
  });

  const status = () => statusOf(room() ?? "");
  const hasQueue = derived(() => Boolean(status()?.queueLength));
  const canSeek = derived(() => Boolean(status()?.canSeek));
  /** @type {[action: MediaSessionAction, command: string, isOffered?: () => boolean][]} */
  const actions = [
    ["play", "resume"],
    ["pause", "pause"],
    ["stop", "stop"],
    ["nexttrack", "next", hasQueue],
    ["previoustrack", "previous", hasQueue],
    ["seekto", "seek", canSeek],
  ];
  for (const [action, name, isOffered = () => true] of actions) {
    /** @type {MediaSessionActionHandler} */
    const handler = ({ seekTime }) => {
      const id = room();
      if (id) attempt(() => command(id, name, { position: seekTime }));
    };
    effect(() => {
      try {
        // The system shows a control for each action that has a handler.
        mediaSession.setActionHandler(action, isOffered() ? handler : null);
      } catch {
        // This browser does not know that action.
      }
    });
  }
}

/** @param {string} id */
function publish(id) {
  const { mediaSession } = navigator;
  const names = derived(() => {
    const { title, artist, artwork } = statusOf(id) ?? {};
    const src = artwork ?? "/icons/icon-512.png";
    return { title: title ?? "Hearthcast", artist: artist ?? "", album: roomName(id), artwork: [{ src }] };
  });
  effect(() => {
    mediaSession.metadata = new MediaMetadata(names());
  });
  effect(() => {
    const { duration, position } = statusOf(id) ?? {};
    mediaSession.playbackState = isPlaying(id) ? "playing" : "paused";
    const isTimed = duration && duration > 0;
    mediaSession.setPositionState(
      isTimed ? { duration, position: Math.max(0, Math.min(position ?? 0, duration)) } : {},
    );
  });
  onCleanup(() => {
    mediaSession.metadata = null;
    mediaSession.playbackState = "none";
  });
}
