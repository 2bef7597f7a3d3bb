// The saved radio stations.

import { api, path } from "../lib/api.js";
import { each, h, show } from "../lib/dom.js";
import { Live } from "../lib/live.js";
import { acting, button, iconButton } from "../ui/controls.js";
import { artwork, caption, emptyState, pageHeader } from "../ui/parts.js";
import { ask, menu } from "../ui/sheet.js";
import { play, playOn } from "./playing/rooms.js";

/** @typedef {{id: string, name: string, url: string}} Station */

function addStation() {
  return ask({
    title: "Add a station",
    note: "The address of its stream, or of an M3U or PLS file. Most stations give one on their site.",
    fields: [{ label: "Name" }, { label: "Address", placeholder: "https://", isAddress: true }],
    verb: "Add",
    run: (name, url) => api("POST", "/stations", { name, url }),
  });
}

/** @param {Station} station */
function tile({ id, name, url }) {
  const selection = { station: id };
  const remove = () =>
    ask({ title: `Remove ${name}?`, note: url, verb: "Remove", run: () => api("DELETE", path`/stations/${id}`) });
  const more = () =>
    menu(name, [
      { label: "Play on…", icon: "speaker", run: () => playOn(selection, ["radio"]) },
      { label: "Remove", icon: "trash", run: remove },
    ]);
  const content = [artwork(undefined, "radio", name), caption(name, url.split("/")[2]?.split("@").at(-1))];
  const main = h("button.tile-main", { onclick: acting(() => play(selection, ["radio"])) }, content);
  return h("div.tile", {}, main, iconButton("more", `More for ${name}`, more));
}

export function radioPage() {
  /** @type {Live<{id: number, name: string, url: string}[]>} */
  const stations = new Live("/stations", ["stations"]);
  const advice = "Save a station by its address, and it plays in any room with one tap.";
  return [
    pageHeader("Radio", button("Add a station", addStation, { icon: "add" })),
    each(
      h("div.tile-grid"),
      () => (stations.value ?? []).map((station) => ({ ...station, id: String(station.id) })),
      (station) => tile(station()),
    ),
    show(
      () => stations.value?.length === 0,
      (isEmpty) => isEmpty && emptyState("radio", "No stations yet", advice),
    ),
  ];
}
