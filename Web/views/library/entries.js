// How a library's entries look, and what can be done with one.

import { api, path } from "../../lib/api.js";
import { onEvent } from "../../lib/connection.js";
import { h } from "../../lib/dom.js";
import { clock, counted, dotted } from "../../lib/format.js";
import { Pages } from "../../lib/pages.js";
import { link } from "../../lib/router.js";
import { onCleanup } from "../../lib/signals.js";
import { ownLibrary } from "../../state/media.js";
import { acting, iconButton } from "../../ui/controls.js";
import { artwork, caption, trackRow } from "../../ui/parts.js";
import { menu } from "../../ui/sheet.js";
import { play, playOn } from "../playing/rooms.js";
import { addToPlaylist } from "./playlists.js";

/** @import { MediaKind } from "../../state/players.js" */

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} library
 * @property {string} title
 * @property {boolean} container
 * @property {MediaKind | "album" | "artist" | "genre" | "playlist" | "folder"} kind
 * @property {string} [artist]
 * @property {string} [album]
 * @property {number} [duration]
 * @property {number} [childCount]
 * @property {string} [artwork]
 * @property {"book" | "chapter" | "film" | "series" | "season" | "episode"} [category]
 * @property {number} [year]
 * @property {number} [track]
 */

/** @typedef {{library: string, libraryName: string, total?: number, entries: Entry[], problem?: string}} EntryPage */

/** A library that is being scanned changes many times a second. */
const REFRESH_PAUSE = 700;

/**
 * The pages of a list in a library, read again when the library changes.
 * @param {string} library
 * @param {(start: number, count: number) => Promise<EntryPage>} read
 */
export function entryPages(library, read) {
  /** @type {Pages<Entry>} */
  const pages = new Pages(async (start, count) => {
    const { total, entries } = await read(start, count);
    // A server that cannot count is taken to have one more for as long as it fills its pages.
    return { total: total ?? start + entries.length + Number(entries.length === count), items: entries };
  });
  let timer = 0;
  const refreshSoon = () => {
    timer ||= setTimeout(() => {
      timer = 0;
      pages.refresh();
    }, REFRESH_PAUSE);
  };
  onEvent("library-changed", ({ device }) => device === library && refreshSoon());
  onEvent("device", ({ id }) => id === library && refreshSoon());
  onCleanup(() => clearTimeout(timer));
  return pages;
}

/**
 * @param {string} library
 * @param {string} id
 */
export function childrenOf(library, id) {
  return entryPages(library, (start, count) =>
    api("GET", path`/devices/${library}/browse?id=${id}&start=${start}&count=${count}`),
  );
}

/**
 * The entries of the first page.
 * @param {Pages<Entry>} pages
 * @param {number} most
 */
export function firstOf(pages, most) {
  return Array.from({ length: Math.min(most, pages.total ?? 0) }, (_, index) => pages.at(index) ?? []).flat();
}

/**
 * Whether entries are better told apart by picture than by name.
 * @param {Entry[]} entries
 */
export function suitGrid(entries) {
  return entries.filter(({ kind }) => ["album", "artist", "video", "image"].includes(kind)).length * 2 > entries.length;
}

/** @param {Pick<Entry, "library" | "id">} entry */
export const linkTo = ({ library, id }) => link("library", { library, id });

/** @param {Entry} entry */
export function iconOf({ kind, category }) {
  if (category === "book") return "headphones";
  if (category === "series" || category === "season") return "tv";
  return kind === "genre" ? "audio" : kind;
}

/**
 * What to call the things in a container, if it says.
 * @param {Entry} entry
 */
export function nounInside({ kind, category }) {
  if (category === "book") return "chapter";
  if (category === "series") return "season";
  if (category === "season") return "episode";
  return kind === "artist" ? "album" : undefined;
}

/** @param {Entry} entry */
const selectionOf = ({ library, id }) => ({ library, ids: [id] });

/** @param {Entry} entry */
function describe(entry) {
  const { title, artist, category, childCount, duration, year, track } = entry;
  if (artist && artist !== title && category !== "season") return artist;
  if (childCount !== undefined) return counted(childCount, nounInside(entry) ?? "item");
  const place = category === "episode" ? `Episode ${track}` : category === "film" && year && String(year);
  return dotted(place || undefined, duration ? clock(duration) : undefined);
}

/**
 * @param {Entry} entry
 * @param {Entry["kind"][]} [kinds] Of what it holds, where that is known.
 */
export function entryMenu(entry, kinds = [entry.kind]) {
  const selection = selectionOf(entry);
  return menu(entry.title, [
    { label: "Play now", icon: "play", run: () => play({ ...selection, when: "now" }, kinds) },
    { label: "Play next", icon: "next", run: () => play({ ...selection, when: "next" }, kinds) },
    { label: "Play last", icon: "queue", run: () => play({ ...selection, when: "last" }, kinds) },
    { label: "Play on…", icon: "speaker", run: () => playOn(selection, kinds) },
    entry.library === ownLibrary() && {
      label: "Add to a playlist",
      icon: "playlist",
      run: () => addToPlaylist(entry.id),
    },
  ]);
}

/** @param {Entry} entry */
const menuButton = (entry) => iconButton("more", `More for ${entry.title}`, () => entryMenu(entry));

/** @typedef {(entry: Entry) => unknown} Start What a tap on an item does. */

/**
 * Plays an item by itself. A song leaves the rest of the queue in place.
 * @type {Start}
 */
export const playAlone = (entry) =>
  play({ ...selectionOf(entry), when: entry.kind === "audio" ? "now" : "replace" }, [entry.kind]);

/**
 * @param {Entry} entry
 * @param {Start} start
 * @param {Partial<import("../../ui/parts.js").Row>} [look]
 */
export function entryRow(entry, start, look) {
  const noun = entry.category ?? entry.kind;
  const kind = noun[0].toUpperCase() + noun.slice(1);
  const use = entry.container
    ? { href: linkTo(entry), detail: dotted(kind, describe(entry)) }
    : { action: () => start(entry) };
  return trackRow({ ...entry, kind: iconOf(entry) }, { ...use, controls: menuButton(entry), ...look });
}

/**
 * @param {Entry} entry
 * @param {Start} start
 */
export function entryTile(entry, start) {
  const content = [artwork(entry.artwork, iconOf(entry), entry.title), caption(entry.title, describe(entry))];
  const main = entry.container
    ? h("a.tile-main", { href: linkTo(entry) }, content)
    : h("button.tile-main", { onclick: acting(() => start(entry)) }, content);
  return h("div.tile", {}, main, menuButton(entry));
}
