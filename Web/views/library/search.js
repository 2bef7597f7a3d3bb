// What a search finds, by kind: the first few of each, or all of one.

import { api, path, query } from "../../lib/api.js";
import { h, show } from "../../lib/dom.js";
import { counted, folded } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { deviceWith } from "../../state/devices.js";
import { stations } from "../../state/stations.js";
import { icon } from "../../ui/icons.js";
import { listing } from "../../ui/listing.js";
import { LongList } from "../../ui/long-list.js";
import { emptyState, notice, section, spinner } from "../../ui/parts.js";
import { stationRow } from "../radio/stations.js";
import { entryRow, playAlone } from "./cards.js";
import { entryPages, fromLibrary } from "./lists.js";

/** @import { Live } from "../../lib/live.js" */
/** @import { Entry } from "./entries.js" */

/** @typedef {{group: string, total: number, entries: Entry[]}} Matches */

const FIRST_FEW = 5;
/** @type {Record<string, string>} */
const GROUPS = {
  artists: "Artists",
  albums: "Albums",
  songs: "Songs",
  films: "Films and series",
  stations: "Stations",
  books: "Audiobooks",
  photos: "Photos",
  other: "Genres, playlists and folders",
};

const nothing = () => emptyState("search", "No results", "Try fewer letters, or another word.");

/**
 * @param {string} library
 * @param {string} group
 * @param {string} text
 */
export function searchGroup(library, group, text) {
  const pages = entryPages(library, async (start, count) => {
    const [found] = await api("GET", path`/devices/${library}/matches` + query({ text, group, start, count }));
    return found ?? { total: 0, entries: [] };
  });
  const full = () => [
    h("p.note", { role: "status" }, () => `${GROUPS[group]}: ${counted(pages.total ?? 0, "result")}`),
    new LongList({ label: "Results", pages, build: (entry) => entryRow(entry, playAlone) }).element,
  ];
  return listing(pages, full, nothing);
}

/**
 * Each library is asked by itself, so that a slow one holds up no other.
 * @param {string[]} libraries
 * @param {string} text
 */
export function searchAll(libraries, text) {
  const sources = libraries.map((library) => ({
    library,
    name: libraries.length > 1 ? deviceWith(library)?.name : undefined,
    found: /** @type {Live<Matches[]>} */ (fromLibrary(library, "matches", { text, count: FIRST_FEW })),
  }));
  const words = folded(text).split(/\s+/);
  const saved = () => (stations.value ?? []).filter(({ name }) => words.every((word) => folded(name).includes(word)));

  /** @param {string} group */
  const groupSection = (group) => {
    const of = (/** @type {Live<Matches[]>} */ found) => found.value?.find((matches) => matches.group === group);
    const parts = sources.map(({ library, name, found }) =>
      show(
        () => of(found),
        (matches) => matches && firstFew(matches, link("library", { library, q: text, group }), name),
      ),
    );
    return results(group, () => sources.some(({ found }) => of(found)), parts);
  };
  const stationSection = () =>
    results("stations", () => saved().length > 0, [show(saved, (all) => all.map(stationRow))]);

  const outcome = () => {
    if (sources.some(({ found }) => !found.value && !found.error)) return "waiting";
    return saved().length === 0 && sources.every(({ found }) => found.value?.length === 0) ? "none" : "some";
  };
  const directory = h(
    "a.button",
    { href: link("directory", { name: text }) },
    icon("radio"),
    "Search the radio directory",
  );
  return [
    ...sources.map(({ library, found }) =>
      notice(() => found.error && `${deviceWith(library)?.name}: ${found.error.words}`),
    ),
    ...Object.keys(GROUPS).map((group) => (group === "stations" ? stationSection() : groupSection(group))),
    show(outcome, (now) => (now === "waiting" ? spinner() : now === "none" && nothing())),
    h("div.actions.centred", {}, directory),
  ];
}

/**
 * @param {string} group
 * @param {() => boolean} hasAny
 * @param {Node[]} content
 */
function results(group, hasAny, content) {
  const body = section(GROUPS[group], h("div", {}, content));
  return h("div.results", { hidden: () => !hasAny() }, body);
}

/**
 * @param {Matches} matches
 * @param {string} href Of them all.
 * @param {string | undefined} library Its name, if several were asked.
 */
function firstFew({ total, entries }, href, library) {
  return [
    library && h("h3", {}, library),
    ...entries.map((entry) => entryRow(entry, playAlone)),
    total > entries.length && h("a.button", { href }, `All ${counted(total, "result")}`),
  ];
}
