// "Play here": this tab as a player that anyone in the home can cast to.

import { stayConnected } from "../../lib/connection.js";
import { h } from "../../lib/dom.js";
import { browserName } from "../../lib/format.js";
import { preference } from "../../lib/preferences.js";
import { derived, effect, Signal } from "../../lib/signals.js";
import { playHere as becomePlayer } from "../../lib/tab-player.js";
import { command } from "../../state/players.js";
import { iconButton } from "../../ui/controls.js";
import { toast } from "../../ui/toast.js";

/** @import { TabStatus } from "../../lib/tab-player.js" */

export const hereName = preference("name", browserName());

/** @type {Signal<TabStatus | undefined>} */
const status = new Signal(undefined);
/** @type {{stop: () => void} | undefined} */
let tab;

export const isPlayer = derived(() => status.value !== undefined);
/** This tab's id among the devices, once it has one. */
export const hereDevice = derived(() => status.value?.device);
const showsPicture = derived(
  () => status.value?.state !== "stopped" && ["video", "image"].includes(status.value?.track?.kind ?? ""),
);

const stage = h("div.stage-media");
const stop = iconButton("close", "Stop", () => command(hereDevice() ?? "", "stop"));
document.body.append(h("section.stage", { "aria-label": "Playing here", hidden: () => !showsPicture() }, stage, stop));
effect(() => showsPicture() && stop.focus({ preventScroll: true }));
effect(() => isPlayer() && stayConnected());

/**
 * Call it from a tap, since phones allow sound only then.
 * @returns {Promise<string>} The id of the new device.
 */
export function playHere() {
  stopPlayingHere();
  return new Promise((resolve, reject) => {
    /** @param {TabStatus} news */
    const onChange = (news) => {
      const wasPlayer = hereDevice() !== undefined;
      status.value = news.closed ? undefined : news;
      if (news.device) resolve(news.device);
      if (!news.closed) return;
      if (!wasPlayer) reject(new Error(news.problem ?? "This tab did not become a player."));
      else if (news.problem) toast(news.problem, { isError: true });
    };
    tab = becomePlayer({ name: hereName.value, stage, onChange });
  });
}

export function stopPlayingHere() {
  tab?.stop();
  tab = undefined;
}
