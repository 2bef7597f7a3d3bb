// Starting a film, a series or a book, from the beginning or from where it was left.

import { show } from "../../lib/dom.js";
import { dotted, span } from "../../lib/format.js";
import { button, iconButton } from "../../ui/controls.js";
import { episodeNumber, selectionOf } from "../library/entries.js";
import { playPreferably, roomInUse } from "../playing/rooms.js";

/** @import { Entry } from "../library/entries.js" */

/**
 * @typedef {object} Continuation A film, an episode or a book to go on with.
 * @property {Entry} entry
 * @property {Entry} [series]
 * @property {number} [position] Left out if it has not been begun.
 * @property {number} [duration]
 * @property {string} [device] Where it was last played.
 */

/** @typedef {{audio?: string, subtitles?: string}} TrackChoices */

/** @param {Entry} entry */
export const kindIn = ({ category }) => (category === "book" || category === "chapter" ? "audio" : "video");

/**
 * Such as "S1 E2 · 24 min left".
 * @param {Continuation} continuation
 */
export function whereItGoesOn({ entry, position, duration }) {
  const left = duration && (position ? `${span(duration - position)} left` : span(duration));
  return dotted(entry.category === "episode" && episodeNumber(entry), left);
}

/**
 * @param {Entry} entry
 * @param {(string | undefined)[]} rooms Where it should play, the best first.
 * @param {TrackChoices & {position?: number, resume?: boolean}} [how]
 */
export function resume(entry, rooms, how) {
  return playPreferably(rooms, { ...selectionOf(entry), resume: true, ...how }, kindIn(entry));
}

/**
 * On an entry's page, the room that the app shows comes before the one where it was left.
 * @param {Continuation | undefined} next
 */
export const roomsFor = (next) => [roomInUse(), next?.device];

/** @type {{position: number, resume: boolean}} */
export const FROM_THE_START = { position: 0, resume: false };

/**
 * @param {Entry} entry
 * @param {() => Continuation | undefined} next
 * @param {() => TrackChoices} [choices]
 */
export function resumeButtons(entry, next, choices = () => ({})) {
  const labels = () => {
    const { position, entry: part } = next() ?? {};
    const verb = position ? "Resume" : "Play";
    return {
      main: entry.category === "series" && part ? `${verb} ${episodeNumber(part)}` : verb,
      isBegun: Boolean(position),
    };
  };
  return show(labels, ({ main, isBegun }) => [
    button(main, () => resume(entry, roomsFor(next()), choices()), { icon: "play", primary: true }),
    isBegun &&
      iconButton("replay", "Play from the start", () =>
        resume(next()?.entry ?? entry, roomsFor(next()), { ...choices(), ...FROM_THE_START }),
      ),
  ]);
}
