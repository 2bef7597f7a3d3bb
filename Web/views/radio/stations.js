// How a saved station looks, and what can be done with it.

import { api, path } from "../../lib/api.js";
import { favourites } from "../../state/picks.js";
import { iconButton } from "../../ui/controls.js";
import { artwork, row, tile } from "../../ui/parts.js";
import { ask, menu } from "../../ui/sheet.js";
import { starChoice } from "../picks/star.js";
import { play, playOn } from "../playing/rooms.js";

/** @import { Station } from "../../state/stations.js" */

/** @param {Station} station */
function partsOf({ id, name, url, artwork: logo }) {
  const selection = { station: String(id) };
  const remove = () =>
    ask({ title: `Remove ${name}?`, note: url, verb: "Remove", run: () => api("DELETE", path`/stations/${id}`) });
  const more = () =>
    menu(name, [
      { label: "Play on…", icon: "speaker", run: () => playOn(selection, ["radio"]) },
      starChoice(
        favourites.value?.find((pick) => pick.station === id),
        selection,
      ),
      { label: "Remove", icon: "trash", run: remove },
    ]);
  return {
    lead: artwork(logo, "radio", name),
    title: name,
    detail: url.split("/")[2]?.split("@").at(-1),
    action: () => play(selection, ["radio"]),
    controls: iconButton("more", `More for ${name}`, more),
  };
}

/** @param {Station} station */
export const stationTile = (station) => tile(partsOf(station));

/** @param {Station} station */
export const stationRow = (station) => row(partsOf(station));
