// How an entry looks in a list or a grid, and what can be done with it.

import { h, show } from "../../lib/dom.js";
import { capitalised } from "../../lib/format.js";
import { go, link } from "../../lib/router.js";
import { ownLibrary } from "../../state/media.js";
import { progressOf, setWatched } from "../../state/watching.js";
import { iconButton } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { artwork, row, tile, trackLength } from "../../ui/parts.js";
import { menu } from "../../ui/sheet.js";
import { favouriteChoice } from "../picks/star.js";
import { play, playOn } from "../playing/rooms.js";
import { bareTitle, describe, iconOf, linkTo, namesOf, selectionOf } from "./entries.js";

/** @import { Row, Shape } from "../../ui/parts.js" */
/** @import { Choice } from "../../ui/sheet.js" */
/** @import { Entry } from "./entries.js" */

/**
 * The shape of tiles for entries that are better told apart by picture than by name.
 * @param {Entry[]} entries
 * @returns {"poster" | "square" | undefined}
 */
export function shapeFor(entries) {
  /** @param {(entry: Entry) => boolean} test */
  const most = (test) => entries.filter(test).length * 2 > entries.length;
  if (most(({ category }) => category === "film" || category === "series")) return "poster";
  return most(({ kind }) => ["album", "artist", "video", "image"].includes(kind)) ? "square" : undefined;
}

/**
 * @param {Entry} entry
 * @param {boolean} isWatched
 * @returns {Choice}
 */
export function markChoice(entry, isWatched) {
  const label = `Mark as ${isWatched ? "" : "un"}${entry.category === "book" ? "finished" : "watched"}`;
  return { label, icon: isWatched ? "check" : "undo", run: () => setWatched(entry, isWatched) };
}

/** @param {Entry} entry */
function watchedChoices(entry) {
  if (entry.kind !== "video" && !["series", "season", "book"].includes(entry.category ?? "")) return [];
  const progress = progressOf(entry);
  const isOver = progress?.watched && !progress.position;
  const isBegun = entry.container || progress !== undefined;
  return [!isOver && markChoice(entry, true), isBegun && markChoice(entry, false)];
}

/**
 * @param {Entry} entry
 * @param {Entry["kind"][]} [kinds] Of what it holds, where that is known.
 * @param {object} [how] More for the play route, such as a choice of tracks.
 */
function entryMenu(entry, kinds = [entry.kind], how = {}) {
  const selection = { ...selectionOf(entry), ...how };
  /** @type {Choice[]} */
  const pages = namesOf(entry).flatMap((name) =>
    typeof name === "object" ? { label: `Go to ${name.text}`, icon: "right", run: () => go(name.href ?? "") } : [],
  );
  return menu(entry.title, [
    { label: "Play now", icon: "play", run: () => play({ ...selection, when: "now" }, kinds) },
    { label: "Play next", icon: "next", run: () => play({ ...selection, when: "next" }, kinds) },
    { label: "Play last", icon: "queue", run: () => play({ ...selection, when: "last" }, kinds) },
    { label: "Play on…", icon: "speaker", run: () => playOn({ ...selection, resume: true }, kinds) },
    entry.container &&
      !entry.category && { label: "Shuffle", icon: "shuffle", run: () => play({ ...selection, shuffle: true }, kinds) },
    favouriteChoice(entry),
    entry.library === ownLibrary() && {
      label: "Add to a playlist",
      icon: "playlist",
      run: async () => (await import("./playlists.js")).addToPlaylist(entry.id),
    },
    ...watchedChoices(entry),
    ...pages,
  ]);
}

/**
 * @param {Entry} entry
 * @param {() => Entry["kind"][]} [kinds]
 * @param {() => object} [how]
 */
export const menuButton = (entry, kinds, how) =>
  iconButton("more", `More for ${entry.title}`, () => entryMenu(entry, kinds?.(), how?.()));

/**
 * A bar at a picture's foot.
 * @param {number} position
 * @param {number | undefined} duration
 */
export function progressMark(position, duration) {
  return h("span.played", { "--played": duration ? Math.min(1, position / duration) : 0 });
}

/**
 * An entry's picture, which for a video shows how much of it has been watched.
 * @param {Entry} entry
 */
export function entryArt(entry) {
  const marks =
    entry.kind === "video" &&
    show(
      () => progressOf(entry),
      (progress) => {
        if (progress?.position) return progressMark(progress.position, progress.duration ?? entry.duration);
        return progress?.watched && h("span.watched", { role: "img", "aria-label": "Watched" }, icon("check"));
      },
    );
  return artwork(entry.artwork, iconOf(entry), entry.title, marks);
}

/** @typedef {(entry: Entry) => unknown} Start What a tap on a song does. */

/**
 * Plays an item by itself. A song leaves the rest of the queue in place.
 * @type {Start}
 */
export const playAlone = (entry) =>
  play({ ...selectionOf(entry), when: entry.kind === "audio" && !entry.category ? "now" : "replace" }, [entry.kind]);

/**
 * A container or a video has a page, and a photo opens in the viewer.
 * @param {Entry} entry
 * @param {Start} start
 */
function useOf(entry, start) {
  if (entry.container || entry.kind === "video") return { href: linkTo(entry) };
  if (entry.kind === "image") return { href: link("photo", { library: entry.library, id: entry.id }) };
  return { action: () => start(entry) };
}

/**
 * For a photo whose place in a list is known, so that the viewer can turn to its neighbours.
 * @param {Entry} entry
 * @param {{library: string, id: string} & import("./lists.js").Arrangement} list
 * @param {number} index
 */
export const amongNeighbours = (entry, list, index) =>
  entry.kind === "image" ? { href: link("photo", { ...list, at: String(index) }) } : {};

/**
 * @param {Entry} entry
 * @param {Start} start
 * @param {Partial<Row>} [look]
 */
export function entryRow(entry, start, look) {
  const detail = entry.container ? [capitalised(entry.category ?? entry.kind), ...describe(entry)] : namesOf(entry);
  const parts = { lead: entryArt(entry), title: bareTitle(entry), detail, controls: menuButton(entry) };
  return row({ ...parts, trail: trackLength(entry.duration), ...useOf(entry, start), ...look });
}

/**
 * A poster is too narrow for a menu, which its page has, and a bare photo has no line for one.
 * @param {Entry} entry
 * @param {Start} start
 * @param {Partial<Row> & {shape?: Shape}} [look]
 */
export function entryTile(entry, start, look) {
  const controls = look?.shape !== "poster" && look?.shape !== "photo" && menuButton(entry);
  const parts = { lead: entryArt(entry), title: bareTitle(entry), detail: describe(entry), controls };
  return tile({ ...parts, ...useOf(entry, start), ...look });
}
