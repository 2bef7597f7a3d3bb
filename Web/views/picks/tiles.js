// Favourites and what was played lately, as tiles that play with one tap.

import { capitalised } from "../../lib/format.js";
import { go } from "../../lib/router.js";
import { favourites } from "../../state/picks.js";
import { iconButton } from "../../ui/controls.js";
import { artistName, artwork, tile } from "../../ui/parts.js";
import { menu } from "../../ui/sheet.js";
import { iconOf, linkTo } from "../library/entries.js";
import { play, playOn, playPreferably, roomInUse } from "../playing/rooms.js";
import { starChoice } from "./star.js";

/** @import { Pick } from "../../state/picks.js" */

/** @param {Pick} pick */
const sourceOf = ({ library, entry, station, url }) => ({ library, id: entry, station: station?.toString(), url });

/**
 * @param {Pick} pick
 * @param {"favourite" | "recent"} list The one that it is in.
 */
export function pickTile(pick, list) {
  const { title, artist, kind, category, library, entry } = pick;
  const selection = { [list]: String(pick.id) };
  const holds = category === "series" || category === "season" ? "video" : kind;
  const start = () => (holds === "video" ? playPreferably([roomInUse()], selection, holds) : play(selection, [holds]));
  const isSame = (/** @type {Pick} */ other) => JSON.stringify(sourceOf(other)) === JSON.stringify(sourceOf(pick));
  const hasPage = kind !== "audio" && kind !== "image";
  const more = () =>
    menu(title, [
      { label: "Play on…", icon: "speaker", run: () => playOn(selection, [holds]) },
      ["artist", "genre", "album", "playlist", "folder"].includes(kind) &&
        !category && { label: "Shuffle", icon: "shuffle", run: () => play({ ...selection, shuffle: true }, [holds]) },
      hasPage && library && entry
        ? { label: "Go to its page", icon: "right", run: () => go(linkTo({ library, id: entry })) }
        : undefined,
      starChoice(favourites.value?.find(isSame), list === "recent" ? { recent: String(pick.id) } : sourceOf(pick)),
    ]);
  const isMusic = !category && (kind === "album" || kind === "audio");
  const noun = kind === "radio" ? "Station" : capitalised(category ?? (kind === "audio" ? "song" : kind));
  return tile({
    lead: artwork(pick.artwork, kind === "link" ? kind : iconOf({ kind, category }), title),
    title,
    detail: [isMusic && artist ? artistName(artist, library) : noun],
    action: start,
    controls: iconButton("more", `More for ${title}`, more),
  });
}
