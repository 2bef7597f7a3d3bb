// The page of a film, an episode or any other video.

import { h, show } from "../../lib/dom.js";
import { span } from "../../lib/format.js";
import { Signal } from "../../lib/signals.js";
import { progressOf, setWatched } from "../../state/watching.js";
import { iconButton } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { badge, nameLine, notice, row, section } from "../../ui/parts.js";
import { menu } from "../../ui/sheet.js";
import { entryArt } from "../library/cards.js";
import { namesOf } from "../library/entries.js";
import { hero } from "../library/hero.js";
import { fromLibrary } from "../library/lists.js";
import { resumeButtons } from "./resuming.js";

/** @import { Live } from "../../lib/live.js" */
/** @import { Entry } from "../library/entries.js" */
/** @import { Continuation, TrackChoices } from "./resuming.js" */

/** @typedef {{number: number, label: string, language?: string, forced: boolean}} Track */
/** @typedef {{next?: Continuation, tracks?: {audio: Track[], subtitles: Track[]}}} Details */

/**
 * @param {Entry} entry
 * @returns {Live<Details>}
 */
export const detailsOf = ({ library, id }) => fromLibrary(library, "details", { id }, ["progress"]);

/**
 * @param {Entry} entry
 * @param {string} [label]
 */
export function watchedButton(entry, label = "Watched") {
  const isWatched = () => Boolean(progressOf(entry)?.watched);
  return iconButton(
    () => (isWatched() ? "check" : "eye"),
    label,
    () => setWatched(entry, !isWatched()),
    { "aria-pressed": isWatched },
  );
}

/** @param {Entry} entry */
export function filmPage(entry) {
  const details = detailsOf(entry);
  /** @type {Signal<TrackChoices>} */
  const choices = new Signal({});
  const next = () => details.value?.next;
  const left = () => {
    const { position, duration } = next() ?? {};
    return position && duration ? `${span(duration - position)} left` : undefined;
  };
  const about = [
    ...(entry.category ? namesOf(entry) : []),
    entry.duration && span(entry.duration),
    entry.genres?.join(", "),
  ];
  const tracks = show(
    () => details.value?.tracks,
    (all) => {
      if (!all || all.audio.length + all.subtitles.length === 0) return;
      const rows = [trackRow("audio", all.audio, choices), trackRow("subtitles", all.subtitles, choices)];
      return section("Tracks", h("div.card", {}, rows));
    },
  );
  return [
    hero(entry, {
      shape: entry.category === "film" ? "poster" : "wide",
      art: entryArt(entry),
      facts: [...nameLine(about), h("span.byline", {}, left)],
      actions: [resumeButtons(entry, next, () => choices.value), watchedButton(entry)],
      how: () => choices.value,
    }),
    notice(() => details.error?.words),
    tracks,
  ];
}

/**
 * By its language where that is enough, since the episodes that follow may number their tracks otherwise.
 * @param {Track} track
 * @param {Track[]} all
 */
function choiceOf({ language, number, forced }, all) {
  const isOnlyOne = !forced && all.filter((other) => other.language === language && !other.forced).length === 1;
  return language && isOnlyOne ? language : String(number);
}

/**
 * Lists the tracks of one kind, and chooses the one that Play starts with.
 * @param {"audio" | "subtitles"} kind
 * @param {Track[]} tracks
 * @param {Signal<TrackChoices>} choices
 */
function trackRow(kind, tracks, choices) {
  if (tracks.length === 0) return;
  const name = kind === "audio" ? "Sound" : "Subtitles";
  const options = [
    { label: "As usual", choice: undefined, detail: "As last time, or by the languages in Settings" },
    ...(kind === "subtitles" ? [{ label: "Off", choice: "off" }] : []),
    ...tracks.map((track) => ({ label: track.label, choice: choiceOf(track, tracks) })),
  ];
  const choose = () =>
    menu(
      name,
      options.map(({ choice, ...words }) => ({
        ...words,
        icon: kind,
        isChosen: choice === choices.value[kind],
        run: () => {
          choices.value = { ...choices.value, [kind]: choice };
        },
      })),
    );
  const chosen = () => options.find(({ choice }) => choice && choice === choices.value[kind])?.label;
  const hasChoice = kind === "subtitles" || tracks.length > 1;
  return row({
    lead: badge(kind),
    title: () => (chosen() ? `${name}: ${chosen()}` : name),
    detail: tracks.map(({ label }) => label),
    ...(hasChoice && { action: choose, trail: icon("down") }),
  });
}
