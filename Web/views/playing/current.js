// What a room is on, beyond its status: the library's entry with its names, and chapters.

import { api, path } from "../../lib/api.js";
import { h, show } from "../../lib/dom.js";
import { clock } from "../../lib/format.js";
import { derived, effect, onCleanup, Signal } from "../../lib/signals.js";
import { favouriteEntry, favourites, toggleFavourite } from "../../state/picks.js";
import { command, positionOf, statusOf } from "../../state/players.js";
import { button } from "../../ui/controls.js";
import { albumName, artistName, nameLine } from "../../ui/parts.js";
import { menu } from "../../ui/sheet.js";
import { namesOf } from "../library/entries.js";
import { starButton } from "../picks/star.js";

/** @typedef {{title: string, start: number}} Chapter */
/** @typedef {{entry?: import("../library/entries.js").Entry, resumes: boolean, chapters: Chapter[]}} Current */

/**
 * Follows a room for as long as the calling view lasts.
 * @param {string} id
 * @returns {() => Current | undefined}
 */
export function currentOf(id) {
  /** @type {Signal<Current | undefined>} */
  const current = new Signal(undefined);
  const track = derived(() => {
    const { kind, state, title, album, queueIndex } = statusOf(id) ?? {};
    return (kind === "audio" || kind === "video") && state !== "stopped" && [title, album, queueIndex];
  });
  effect(() => {
    let isWanted = Boolean(track());
    current.value = undefined;
    onCleanup(() => {
      isWanted = false;
    });
    if (!isWanted) return;
    // What another app plays is unknown to the hub, and its status is then all that is shown.
    api("GET", path`/devices/${id}/current`).then(
      (reply) => {
        if (isWanted) current.value = reply;
      },
      () => {},
    );
  });
  return () => current.value;
}

/**
 * The artist and the album, as links.
 * @param {string} id
 * @param {() => Current | undefined} current
 */
export function currentNames(id, current) {
  const names = () => {
    const entry = current()?.entry;
    // A film's title here has its year already.
    if (entry) return entry.category === "film" ? [] : namesOf(entry);
    const { kind, artist, album } = statusOf(id) ?? {};
    return kind === "audio" ? [artistName(artist), albumName(album, artist)] : [artist ?? "", album ?? ""];
  };
  return show(names, nameLine);
}

/**
 * @param {string} id
 * @param {() => Current | undefined} current
 */
export function currentStar(id, current) {
  const present = () => {
    const entry = current()?.entry;
    if (entry) return favouriteEntry(entry);
    // While a station names its songs, its own name stands as the album.
    const { kind, title, album } = statusOf(id) ?? {};
    return favourites.value
      ?.filter((pick) => !pick.library || pick.kind === kind)
      .find((pick) => pick.title === title || (kind === "radio" && pick.title === album));
  };
  const hidden = () => !statusOf(id)?.queueLength || statusOf(id)?.state === "stopped";
  return starButton(present, () => toggleFavourite(present(), { device: id }), { hidden });
}

/**
 * @param {string} id
 * @param {Chapter[]} chapters
 */
const chapterAt = (id, chapters) => chapters.findLast(({ start }) => start <= positionOf(id) + 1);

/**
 * Names the chapter that is playing, and opens the list.
 * @param {string} id
 * @param {Chapter[]} chapters
 */
export function chapterButton(id, chapters) {
  const choose = () =>
    menu(
      "Chapters",
      chapters.map((chapter) => ({
        label: chapter.title,
        detail: clock(chapter.start),
        icon: "chapters",
        isChosen: chapter === chapterAt(id, chapters),
        run: () => command(id, "seek", { position: chapter.start }),
      })),
    );
  return button("Chapters", choose, { icon: "chapters" });
}

/**
 * @param {string} id
 * @param {() => Current | undefined} current
 */
export function chapterName(id, current) {
  return h("span.detail", {}, () => chapterAt(id, current()?.chapters ?? [])?.title);
}
