// The saved playlists, and the editing of one.

import { api, path } from "../../lib/api.js";
import { onEvent } from "../../lib/connection.js";
import { each, h, when } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { Live } from "../../lib/live.js";
import { Pages } from "../../lib/pages.js";
import { go, link } from "../../lib/router.js";
import { Signal } from "../../lib/signals.js";
import { ownLibrary } from "../../state/media.js";
import { button, iconButton } from "../../ui/controls.js";
import { ListEdits } from "../../ui/list-edits.js";
import { listing, loaded } from "../../ui/listing.js";
import { LongList } from "../../ui/long-list.js";
import { artwork, breadcrumbs, emptyState, pageHeader, row, trackRow } from "../../ui/parts.js";
import { reorderHandle } from "../../ui/reorder.js";
import { ask, closeSheet, menu } from "../../ui/sheet.js";
import { toast } from "../../ui/toast.js";
import { favouriteChoice } from "../picks/star.js";
import { play } from "../playing/rooms.js";

/** @import { Selection } from "../playing/rooms.js" */

/** @typedef {{id: string, name: string, count: number}} Playlist */
/** @typedef {{title: string, artist?: string, album?: string, duration?: number, id?: string}} PlaylistEntry */

const LIBRARY = { title: "Library", href: link("library") };
const HOW_TO_ADD = "In the library, open the menu of a song or an album and choose Add to a playlist.";

/** @param {string[]} items */
function create(items) {
  const run = (/** @type {string} */ name) => api("POST", "/playlists", { name, items });
  return ask({ title: "New playlist", fields: [{ label: "Name" }], verb: "Create", run });
}

/** @param {string} item Its id in the hub's own library. */
export async function addToPlaylist(item) {
  /** @type {Playlist[]} */
  const playlists = await api("GET", "/playlists");
  return menu("Add to a playlist", [
    { label: "New playlist", icon: "add", run: () => create([item]) },
    ...playlists.map(({ id, name, count }) => ({
      label: name,
      detail: counted(count, "item"),
      icon: /** @type {const} */ ("playlist"),
      run: () => api("POST", path`/playlists/${id}/entries`, { items: [item] }).then(() => toast(`Added to ${name}`)),
    })),
  ]);
}

/** @param {Record<string, string | undefined>} query */
export function playlistsPage({ id }) {
  if (id) return playlistPage(id);
  /** @type {Live<Playlist[]>} */
  const playlists = new Live("/playlists", ["playlists"]);
  return [
    breadcrumbs([LIBRARY]),
    pageHeader(
      "Playlists",
      button("New", () => create([]), { icon: "add" }),
    ),
    loaded(playlists, (all) => [
      each(h("div"), all, (playlist) =>
        row({
          lead: artwork(undefined, "playlist", playlist().name),
          title: () => playlist().name,
          detail: () => counted(playlist().count, "item"),
          href: link("playlists", { id: playlist().id }),
        }),
      ),
      when(
        () => all().length === 0,
        () => emptyState("playlist", "No playlists yet", HOW_TO_ADD),
      ),
    ]),
  ];
}

/** @param {string} id */
function playlistPage(id) {
  const route = path`/playlists/${id}`;
  const name = new Signal("Playlist");
  /** @type {Pages<PlaylistEntry>} */
  const pages = new Pages(async (start, count) => {
    const { playlist, entries } = await api("GET", `${route}?start=${start}&count=${count}`);
    name.value = playlist.name;
    return { total: playlist.count, items: entries };
  });
  onEvent("playlists", () => pages.refresh());
  const edits = new ListEdits(pages, {
    move: (from, to) => api("POST", `${route}/move`, { from, to }),
    remove: (index) => api("DELETE", `${route}/entries`, { positions: [index] }),
  });
  /** @param {Partial<Selection>} how */
  const playAsEdited = async (how) => {
    await edits.settled();
    return play({ library: ownLibrary(), ids: [id], ...how });
  };

  const full = () => {
    /** @type {LongList<PlaylistEntry>} */
    const list = new LongList({
      label: "Playlist",
      pages,
      build: (entry, index) =>
        trackRow(entry, {
          lead: h("span.detail.number", {}, index + 1),
          ...(entry.id
            ? { action: () => playAsEdited({ startID: `${id}.${entry.id}` }) }
            : { detail: "Not in the shared folders" }),
          controls: [
            iconButton("close", `Remove ${entry.title}`, () => edits.remove(index)),
            reorderHandle(list, entry.title, edits),
          ],
        }),
    });
    const actions = [
      button("Play", () => playAsEdited({ shuffle: false }), { icon: "play", primary: true }),
      button("Shuffle", () => playAsEdited({ shuffle: true }), { icon: "shuffle" }),
    ];
    return [h("div.actions.toolbar", {}, actions), list.element];
  };
  const rename = () =>
    ask({
      title: "Rename the playlist",
      fields: [{ label: "Name", value: name.value }],
      verb: "Rename",
      run: (newName) => api("PUT", `${route}/name`, { name: newName }),
    });
  const remove = () =>
    ask({
      title: `Delete ${name.value}?`,
      note: "The files in it are left as they are.",
      verb: "Delete",
      run: async () => {
        await api("DELETE", route);
        await closeSheet();
        go(link("playlists"));
      },
    });
  const more = () =>
    menu(name.value, [
      { label: "Play next", icon: "next", run: () => playAsEdited({ when: "next" }) },
      { label: "Play last", icon: "queue", run: () => playAsEdited({ when: "last" }) },
      favouriteChoice({ library: ownLibrary() ?? "", id }),
      { label: "Rename", icon: "edit", run: rename },
      { label: "Delete", icon: "trash", run: remove },
    ]);
  return [
    breadcrumbs([LIBRARY, { title: "Playlists", href: link("playlists") }]),
    pageHeader(() => name.value, iconButton("more", "More for this playlist", more)),
    listing(pages, full, () => emptyState("playlist", "This playlist is empty", HOW_TO_ADD)),
  ];
}
