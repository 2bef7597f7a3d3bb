// The pages of a series and of a book, which go on from part to part.

import { h, show } from "../../lib/dom.js";
import { counted, dotted, span } from "../../lib/format.js";
import { amend } from "../../lib/router.js";
import { Signal } from "../../lib/signals.js";
import { iconButton } from "../../ui/controls.js";
import { listing } from "../../ui/listing.js";
import { LongList } from "../../ui/long-list.js";
import { note } from "../../ui/parts.js";
import { entryRow, menuButton, playAlone } from "../library/cards.js";
import { linkTo } from "../library/entries.js";
import { hero } from "../library/hero.js";
import { childrenOf, firstOf } from "../library/lists.js";
import { detailsOf, watchedButton } from "./film.js";
import { resume, resumeButtons, roomsFor, whereItGoesOn } from "./resuming.js";

/** @import { Entry } from "../library/entries.js" */
/** @import { Continuation } from "./resuming.js" */

/**
 * @param {Entry} series
 * @param {string | undefined} seasonID Left out, the season shown is that in which it goes on.
 */
export function seriesPage(series, seasonID) {
  const details = detailsOf(series);
  const next = () => details.value?.next;
  const pages = childrenOf(series.library, series.id);
  const seasons = () => firstOf(pages, 100);
  const chosen = new Signal(seasonID);
  const season = () => {
    if (!details.value && !details.error) return;
    return seasons().find(({ id }) => id === (chosen.value ?? next()?.entry.albumID)) ?? seasons().at(0);
  };
  /** @param {Entry} other */
  const chip = (other) => {
    const onclick = () => {
      chosen.value = other.id;
      amend(linkTo(other));
    };
    return h("button.button", { onclick, "aria-pressed": () => season()?.id === other.id }, other.title);
  };
  const counts = () => {
    const episodes = seasons().reduce((sum, { childCount }) => sum + (childCount ?? 0), 0);
    return dotted(series.year, pages.total && counted(pages.total, "season"), episodes && counted(episodes, "episode"));
  };
  const upNext = () => {
    const continuation = next();
    return continuation && dotted(continuation.entry.title, whereItGoesOn(continuation));
  };
  const full = () => [
    h(
      "div.seasons",
      {},
      h(
        "div.chips",
        {},
        show(seasons, (all) => all.map(chip)),
      ),
      show(season, (shown) => shown && menuButton(shown, () => ["video"])),
    ),
    show(season, (shown) => shown && episodes(shown, next)),
  ];
  return [
    hero(series, {
      shape: "poster",
      facts: [counts, h("span.byline", {}, upNext)],
      actions: resumeButtons(series, next),
      kinds: () => ["video"],
    }),
    listing(pages, full, () => note("It has no episodes.")),
  ];
}

/**
 * @param {Entry} season
 * @param {() => Continuation | undefined} next
 */
function episodes(season, next) {
  const pages = childrenOf(season.library, season.id);
  /** @param {Entry} episode */
  const build = (episode) =>
    entryRow(episode, playAlone, {
      detail: [`Episode ${episode.track}`, episode.duration && span(episode.duration)],
      trail: undefined,
      controls: [
        watchedButton(episode, `Watched: ${episode.title}`),
        iconButton("play", `Play ${episode.title}`, () => resume(episode, roomsFor(next()))),
      ],
    });
  const full = () => h("div.episodes", {}, new LongList({ label: "Episodes", pages, build }).element);
  return listing(pages, full, () => note("It has no episodes."));
}

/** @param {Entry} book */
export function bookPage(book) {
  const details = detailsOf(book);
  const next = () => details.value?.next;
  const pages = childrenOf(book.library, book.id);
  const left = () => {
    const continuation = next();
    return continuation && whereItGoesOn(continuation);
  };
  const facts = () => dotted(book.artist, book.year, pages.total && counted(pages.total, "chapter"));
  /** @type {(chapter: Entry, index: number) => HTMLElement} */
  const build = (chapter, index) =>
    entryRow(chapter, playAlone, { lead: h("span.detail.number", {}, index + 1), detail: undefined });
  return [
    hero(book, {
      shape: "square",
      facts: [facts, h("span.byline", {}, left)],
      actions: resumeButtons(book, next),
      kinds: () => ["audio"],
    }),
    listing(
      pages,
      () => new LongList({ label: "Chapters", pages, build }).element,
      () => note("It has no chapters."),
    ),
  ];
}
