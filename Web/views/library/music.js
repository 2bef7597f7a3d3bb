// The pages of an album and of an artist.

import { h, show } from "../../lib/dom.js";
import { counted, span } from "../../lib/format.js";
import { loaded } from "../../ui/listing.js";
import { nameLine, section } from "../../ui/parts.js";
import { play } from "../playing/rooms.js";
import { entryRow, entryTile, playAlone } from "./cards.js";
import { albumOf, artistsOf, selectionOf } from "./entries.js";
import { hero, playAndShuffle } from "./hero.js";
import { fromLibrary } from "./lists.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Live } from "../../lib/live.js" */
/** @import { Entry } from "./entries.js" */

/** These pages are drawn whole. */
const MOST_ENTRIES = 400;
/** MiniDLNA lists this among each artist's own. */
const MADE_UP_ALBUM = "- All Albums -";

/**
 * @param {Entry} container
 * @param {(entries: Entry[]) => boolean} suits
 * @param {(entries: Entry[]) => Child[]} build
 * @param {() => Child[]} plain The page for one that holds too much, or something else.
 */
function wholePage(container, suits, build, plain) {
  /** @type {Live<{entries: Entry[]}>} */
  const children = fromLibrary(container.library, "browse", { id: container.id, count: MOST_ENTRIES + 1 });
  return loaded(children, (page) => {
    const suited = () => {
      const { entries } = page();
      return entries.length > 0 && entries.length <= MOST_ENTRIES && suits(entries) && entries;
    };
    return show(suited, (entries) => (entries ? build(entries) : plain()));
  });
}

/** @param {Entry} entry */
const yearOf = ({ originalYear, year }) => originalYear ?? year;

/**
 * @param {string} label
 * @param {HTMLElement[]} cards
 * @param {"rows" | "tile-grid"} className
 */
function list(label, cards, className) {
  return h(
    `ul.${className}`,
    { "aria-label": label },
    cards.map((card) => h("li", {}, card)),
  );
}

/**
 * @param {Entry} album
 * @param {() => Child[]} plain
 */
export function albumPage(album, plain) {
  /** @param {Entry[]} tracks */
  const build = (tracks) => {
    const length = tracks.reduce((sum, { duration }) => sum + (duration ?? 0), 0);
    const discs = [...new Set(tracks.map(({ disc }) => disc ?? 1))];
    const artist =
      album.artist ?? (tracks.every(({ artist }) => artist === tracks[0].artist) ? tracks[0].artist : undefined);
    const numbers = [yearOf(album), discs.length > 1 && counted(discs.length, "disc"), counted(tracks.length, "track")];
    const facts = [
      h("span.byline", {}, nameLine(artistsOf({ ...album, artist }))),
      ...nameLine([...numbers, length > 0 && span(length)]),
    ];
    /** @param {Entry} track */
    const row = (track) =>
      entryRow(track, () => play({ ...selectionOf(album), startID: track.id }, ["audio"]), {
        lead: h("span.detail.number", {}, track.track ?? tracks.indexOf(track) + 1),
        detail: track.artist === artist ? [] : artistsOf(track),
      });
    /** @param {number} number */
    const disc = (number) => [
      h("h2.disc", {}, `Disc ${number}`),
      list(`Disc ${number}`, tracks.filter((track) => (track.disc ?? 1) === number).map(row), "rows"),
    ];
    const kinds = () => /** @type {Entry["kind"][]} */ (["audio"]);
    return [
      hero(album, { shape: "square", facts, actions: playAndShuffle(album, kinds), kinds }),
      ...(discs.length > 1 ? discs.flatMap(disc) : [list("Contents", tracks.map(row), "rows")]),
    ];
  };
  return wholePage(album, (entries) => entries.every(({ kind }) => kind === "audio"), build, plain);
}

/**
 * Their own albums, which the library lists by year, and then their tracks on other people's.
 * @param {Entry} artist
 * @param {() => Child[]} plain
 */
export function artistPage(artist, plain) {
  /** @param {Entry[]} entries */
  const build = (entries) => {
    const albums = entries.filter(({ container, title }) => container && title !== MADE_UP_ALBUM);
    const appearances = entries.filter(({ container }) => !container);
    const facts = nameLine([
      albums.length > 0 && counted(albums.length, "album"),
      appearances.length > 0 && counted(appearances.length, "appearance"),
    ]);
    /** @param {Entry} album */
    const tile = (album) =>
      entryTile(album, playAlone, { detail: [yearOf(album), album.childCount && counted(album.childCount, "track")] });
    /** @param {Entry} track */
    const row = (track) => entryRow(track, playAlone, { detail: [albumOf(track), yearOf(track)] });
    const kinds = () => /** @type {Entry["kind"][]} */ (["audio"]);
    return [
      hero(artist, { shape: "square", facts, actions: playAndShuffle(artist, kinds), kinds }),
      albums.length > 0 && section("Albums", list("Albums", albums.map(tile), "tile-grid")),
      appearances.length > 0 && section("Appearances", list("Appearances", appearances.map(row), "rows")),
    ];
  };
  return wholePage(artist, () => true, build, plain);
}
