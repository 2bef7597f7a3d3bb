// The saved radio stations, and the two ways to get another.

import { api } from "../../lib/api.js";
import { each, h, when } from "../../lib/dom.js";
import { stations } from "../../state/stations.js";
import { button } from "../../ui/controls.js";
import { loaded } from "../../ui/listing.js";
import { emptyState, linkButton, pageHeader } from "../../ui/parts.js";
import { ask } from "../../ui/sheet.js";
import { stationTile } from "./stations.js";

function addStation() {
  return ask({
    title: "Add a station",
    note: "The address of its stream, or of an M3U or PLS file. Most stations give one on their site.",
    fields: [{ label: "Name" }, { label: "Address", placeholder: "https://", isAddress: true }],
    verb: "Add",
    run: (name, url) => api("POST", "/stations", { name, url }),
  });
}

export function radioPage() {
  const advice = "Find one by its name, country or genre. Once saved, it plays in any room with one tap.";
  const ways = [
    linkButton("Find stations", "directory", "search"),
    button("Add by address", addStation, { icon: "add" }),
  ];
  return [
    pageHeader("Radio"),
    h("div.actions.toolbar", {}, ways),
    loaded(stations, (all) => [
      each(h("div.tile-grid"), all, (station) => stationTile(station())),
      when(
        () => all().length === 0,
        () => emptyState("radio", "No stations yet", advice),
      ),
    ]),
  ];
}
