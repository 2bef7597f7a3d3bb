// One album, artist or folder, with the trail that leads to it.

import { path } from "../../lib/api.js";
import { h, show } from "../../lib/dom.js";
import { counted, dotted } from "../../lib/format.js";
import { Live } from "../../lib/live.js";
import { link } from "../../lib/router.js";
import { deviceWith } from "../../state/devices.js";
import { button, iconButton } from "../../ui/controls.js";
import { listing } from "../../ui/listing.js";
import { LongList } from "../../ui/long-list.js";
import { artwork, breadcrumbs, emptyState, picture } from "../../ui/parts.js";
import { play } from "../playing/rooms.js";
import {
  childrenOf,
  entryMenu,
  entryRow,
  entryTile,
  firstOf,
  iconOf,
  linkTo,
  nounInside,
  playAlone,
  suitGrid,
} from "./entries.js";

/** @import { Pages } from "../../lib/pages.js" */
/** @import { Entry, Start } from "./entries.js" */

/** In a list up to this long, a tap on a song or a photo queues the whole list and starts there. */
const QUEUED_WHOLE = 1000;

/**
 * @param {Pages<Entry>} pages
 * @param {string} library
 * @param {string} id
 * @param {() => Entry | undefined} [container]
 */
export function contents(pages, library, id, container) {
  /** @type {Start} */
  const start = (entry) =>
    ["audio", "image"].includes(entry.kind) && (pages.total ?? 0) <= QUEUED_WHOLE
      ? play({ library, ids: [id], startID: entry.id }, [entry.kind])
      : playAlone(entry);
  // Decided once: the first page is let go when the user scrolls far from it.
  const isGrid = suitGrid(firstOf(pages, 20));
  return show(
    () => (container?.()?.kind === "album" ? { artist: container()?.artist } : undefined),
    (album) => {
      /** @type {(entry: Entry, index: number) => HTMLElement} */
      const build = (entry, index) => {
        if (isGrid) return entryTile(entry, start);
        if (!album || entry.container) return entryRow(entry, start);
        const detail = entry.artist !== album.artist && entry.artist;
        return entryRow(entry, start, { lead: h("span.detail.number", {}, index + 1), detail });
      };
      return new LongList({ label: "Contents", pages, isGrid, build }).element;
    },
  );
}

/**
 * @param {string} library
 * @param {string} id
 */
export function containerPage(library, id) {
  /** @type {Live<Entry[]>} */
  const trail = new Live(path`/devices/${library}/trail?id=${id}`);
  const pages = childrenOf(library, id);
  const container = () => trail.value?.at(-1);
  const steps = () => [
    { title: deviceWith(library)?.name ?? "Library", href: link("library", { library }) },
    ...(trail.value ?? []).slice(0, -1).map((entry) => ({ title: entry.title, href: linkTo(entry) })),
  ];
  return [
    show(steps, breadcrumbs),
    show(container, (entry) => entry && hero(entry, pages)),
    listing(
      pages,
      () => contents(pages, library, id, container),
      () => emptyState("folder", "Nothing here", "Go back, or search from the library's first page."),
    ),
  ];
}

/**
 * What to call the things in a container.
 * @param {Entry} entry
 * @param {Pages<Entry>} pages
 */
function nounFor(entry, pages) {
  return nounInside(entry) ?? (entry.kind === "album" && pages.at(0)?.kind === "audio" ? "track" : "item");
}

/**
 * @param {Entry} entry
 * @param {Pages<Entry>} pages
 */
function hero(entry, pages) {
  const selection = { library: entry.library, ids: [entry.id] };
  const hasCover = ["album", "artist"].includes(entry.kind);
  const kinds = () => firstOf(pages, 20).map(({ kind }) => kind);
  const count = () => pages.total !== undefined && counted(pages.total, nounFor(entry, pages));
  return h(
    "header.hero",
    {},
    hasCover && entry.artwork && h("div.glow", { "data-on": true }, picture(entry.artwork)),
    hasCover && artwork(entry.artwork, iconOf(entry), entry.title),
    h(
      "div.words",
      {},
      h("h1", {}, entry.title),
      h("p.note", {}, () => dotted(entry.artist !== entry.title && entry.artist, count())),
    ),
    h(
      "div.actions",
      { hidden: () => pages.total === 0 },
      button("Play", () => play({ ...selection, shuffle: false }, kinds()), { icon: "play", primary: true }),
      button("Shuffle", () => play({ ...selection, shuffle: true }, kinds()), { icon: "shuffle" }),
      iconButton("more", `More for ${entry.title}`, () => entryMenu(entry, kinds())),
    ),
  );
}
