// A library's entries, and the words and links that stand for them.

import { counted, span } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { albumName, artistName } from "../../ui/parts.js";

/** @import { MediaKind } from "../../state/players.js" */
/** @import { Name } from "../../ui/parts.js" */

/**
 * @typedef {object} Entry
 * @property {string} id
 * @property {string} library
 * @property {string} title
 * @property {boolean} container
 * @property {MediaKind | "album" | "artist" | "genre" | "playlist" | "folder"} kind
 * @property {string} [artist]
 * @property {string[]} [artists] Each by itself.
 * @property {string} [album] For an episode, its series.
 * @property {string} [albumID] That of its album, book, season or month.
 * @property {number} [duration]
 * @property {number} [childCount]
 * @property {string} [artwork]
 * @property {string} [picture] For a photo: one that fills a screen.
 * @property {"book" | "chapter" | "film" | "series" | "season" | "episode"} [category]
 * @property {string[]} [genres]
 * @property {number} [year]
 * @property {number} [originalYear]
 * @property {number} [track]
 * @property {number} [disc] For an episode, its season's number.
 */

/** @param {Pick<Entry, "library" | "id">} entry */
export const linkTo = ({ library, id }) => link("library", { library, id });

/** @param {Pick<Entry, "library" | "id">} entry */
export const selectionOf = ({ library, id }) => ({ library, ids: [id] });

/** @param {Pick<Entry, "kind" | "category">} entry */
export function iconOf({ kind, category }) {
  if (category === "book") return "headphones";
  if (category === "series" || category === "season") return "tv";
  return kind === "genre" ? "audio" : kind;
}

/**
 * What to call the things in a container, if it says.
 * @param {Entry} entry
 */
export function nounInside({ category }) {
  if (category === "book") return "chapter";
  if (category === "series") return "season";
  return category === "season" ? "episode" : undefined;
}

/**
 * Without a film's year, for where that stands by itself.
 * @param {Entry} entry
 */
export function bareTitle({ title, year }) {
  return title.endsWith(` (${year})`) ? title.slice(0, title.lastIndexOf(" (")) : title;
}

/** @param {Entry} episode */
export const episodeNumber = ({ disc, track }) => `S${disc ?? 1} E${track ?? 1}`;

/**
 * A book's author has no page.
 * @param {Entry} entry
 * @returns {Name[]}
 */
export function artistsOf({ artist, artists, category, kind, library }) {
  if (category || (kind !== "audio" && kind !== "album")) return [artist];
  return (artists ?? [artist]).map((name) => artistName(name, library));
}

/**
 * @param {Entry} item
 * @returns {Name}
 */
export function albumOf({ album, albumID, artist, kind, library }) {
  if (album && albumID) return { text: album, href: linkTo({ library, id: albumID }) };
  return kind === "audio" ? albumName(album, artist, library) : album;
}

/**
 * Whose an item is, and where it belongs.
 * @param {Entry} item
 * @returns {Name[]}
 */
export function namesOf(item) {
  if (item.category === "episode") return [albumOf(item), episodeNumber(item)];
  return item.category === "film" ? [item.year] : [...artistsOf(item), albumOf(item)];
}

/**
 * The line below a tile's title.
 * @param {Entry} entry
 * @returns {Name[]}
 */
export function describe(entry) {
  const { title, artist, category, childCount, duration, year } = entry;
  if (category === "episode") return [entry.album, episodeNumber(entry)];
  if (artist && artist !== title && category !== "season") return artistsOf(entry);
  if (childCount !== undefined) return [counted(childCount, nounInside(entry) ?? "item")];
  return [(category === "film" && year) || (duration && span(duration))];
}
