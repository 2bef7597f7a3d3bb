// A film's sound tracks and subtitles, and what the hub does so that it plays.

import { api, path } from "../../lib/api.js";
import { h, show } from "../../lib/dom.js";
import { capitalised } from "../../lib/format.js";
import { statusOf } from "../../state/players.js";
import { button } from "../../ui/controls.js";
import { menu } from "../../ui/sheet.js";

/**
 * @param {string} id
 * @param {"audio" | "subtitles"} kind
 */
function chooseTrack(id, kind) {
  const entries = statusOf(id)?.tracks?.[kind] ?? [];
  /** @type {(label: string, choice: string, isChosen: boolean) => import("../../ui/sheet.js").Choice} */
  const row = (label, choice, isChosen) => ({
    label,
    icon: kind,
    isChosen,
    run: () => isChosen || api("POST", path`/devices/${id}/tracks`, { [kind]: choice }),
  });
  const isOff = !entries.some(({ selected }) => selected);
  return menu(kind === "audio" ? "Sound" : "Subtitles", [
    kind === "subtitles" && row("Off", "off", isOff),
    ...entries.map(({ label, number, selected }) => row(label, String(number), selected)),
  ]);
}

/** @param {string} id */
export function trackButtons(id) {
  const offered = () => {
    const tracks = statusOf(id)?.state === "stopped" ? null : statusOf(id)?.tracks;
    return { sound: (tracks?.audio.length ?? 0) > 1, subtitles: (tracks?.subtitles.length ?? 0) > 0 };
  };
  return show(offered, ({ sound, subtitles }) => [
    sound && button("Sound", () => chooseTrack(id, "audio"), { icon: "audio" }),
    subtitles && button("Subtitles", () => chooseTrack(id, "subtitles"), { icon: "subtitles" }),
  ]);
}

/** @param {string} id */
export function deliveryNote(id) {
  return show(
    () => statusOf(id)?.delivery,
    (delivery) => {
      if (!delivery?.reason) return;
      return h("p.note.delivery", {}, `${capitalised(delivery.summary)}. ${delivery.reason}`);
    },
  );
}
