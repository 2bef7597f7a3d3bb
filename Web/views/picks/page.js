// All the favourites, and all that was played lately.

import { api } from "../../lib/api.js";
import { h, show } from "../../lib/dom.js";
import { link } from "../../lib/router.js";
import { favourites, recentlyPlayed } from "../../state/picks.js";
import { button } from "../../ui/controls.js";
import { loaded } from "../../ui/listing.js";
import { breadcrumbs, emptyState, pageHeader } from "../../ui/parts.js";
import { ask } from "../../ui/sheet.js";
import { pickTile } from "./tiles.js";

/** @import { Live } from "../../lib/live.js" */
/** @import { Pick } from "../../state/picks.js" */

const HOME = { title: "Home", href: link("home") };

/**
 * @param {Live<Pick[]>} picks
 * @param {"favourite" | "recent"} list
 * @param {() => Node} empty
 */
function grid(picks, list, empty) {
  /** @param {Pick[]} all */
  const tiles = (all) => all.map((pick) => pickTile(pick, list));
  return loaded(picks, (value) => show(value, (all) => (all.length ? h("div.tile-grid", {}, tiles(all)) : empty())));
}

export function favouritesPage() {
  const advice = "Tap the star on an album, a film or whatever is playing.";
  return [
    breadcrumbs([HOME]),
    pageHeader("Favourites"),
    grid(favourites, "favourite", () => emptyState("star", "No favourites yet", advice)),
  ];
}

export function historyPage() {
  const clear = () =>
    ask({
      title: "Forget what was played?",
      note: "Favourites, watched marks and resume points stay.",
      verb: "Forget",
      run: () => api("DELETE", "/history"),
    });
  return [
    breadcrumbs([HOME]),
    pageHeader("Recently played", button("Clear", clear)),
    grid(recentlyPlayed, "recent", () => emptyState("replay", "Nothing has been played", undefined)),
  ];
}
