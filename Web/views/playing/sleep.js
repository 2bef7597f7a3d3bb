// Setting a room's sleep timer.

import { api, path } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { span } from "../../lib/format.js";
import { roomName, statusOf } from "../../state/players.js";
import { sleepTime } from "../../state/sleep.js";
import { acting } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { ask, menu } from "../../ui/sheet.js";
import { toast } from "../../ui/toast.js";

/** @param {string} id */
export function sleepMenu(id) {
  const route = path`/devices/${id}/sleep`;
  /** @param {number} [seconds] Left out, it waits for the end. */
  const set = async (seconds) => {
    await api("POST", route, seconds === undefined ? { atEnd: true } : { seconds });
    toast(`${roomName(id)} sleeps ${seconds === undefined ? "when this ends" : `in ${span(seconds)}`}`);
  };
  const another = () =>
    ask({
      title: "Sleep timer",
      fields: [{ label: "Minutes", isNumber: true }],
      verb: "Start",
      run: (text) => {
        const minutes = Number(text.replace(",", "."));
        if (!Number.isFinite(minutes)) throw new Error("Give a number of minutes, such as 20.");
        return set(minutes * 60);
      },
    });
  const status = statusOf(id);
  const hasEnd = Boolean(status?.duration) && status?.state !== "stopped" && status?.kind !== "radio";
  /** @type {import("../../ui/sheet.js").Choice[]} */
  const lengths = [15, 30, 45, 60].map((minutes) => ({
    label: `${minutes} minutes`,
    icon: "moon",
    run: () => set(minutes * 60),
  }));
  const end = `End of the ${status?.kind === "video" ? "film or episode" : "track or chapter"}`;
  return menu(`Sleep timer for ${roomName(id)}`, [
    sleepTime(id) !== undefined && { label: "Switch off", icon: "close", run: () => api("DELETE", route) },
    hasEnd && { label: end, icon: "stop", run: () => set() },
    ...lengths,
    { label: "Another time…", icon: "edit", run: another },
  ]);
}

/** @param {string} id */
export function sleepButton(id) {
  const attributes = {
    onclick: acting(() => sleepMenu(id)),
    "aria-label": () => (sleepTime(id) ? `Sleeps ${sleepTime(id)}` : "Sleep"),
    "data-on": () => sleepTime(id) !== undefined,
  };
  return h("button.button", attributes, icon("moon"), () => sleepTime(id) ?? "Sleep");
}
