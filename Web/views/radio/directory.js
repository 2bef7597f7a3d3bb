// Searching and browsing the Radio Browser directory, which the hub asks only while this page does.

import { api, path, query } from "../../lib/api.js";
import { each, h, show } from "../../lib/dom.js";
import { capitalised } from "../../lib/format.js";
import { amend, link } from "../../lib/router.js";
import { Signal } from "../../lib/signals.js";
import { stations } from "../../state/stations.js";
import { button, iconButton, select } from "../../ui/controls.js";
import { artwork, breadcrumbs, emptyState, linkButton, note, pageHeader, row, spinner } from "../../ui/parts.js";
import { searchField } from "../../ui/search-field.js";
import { toast } from "../../ui/toast.js";
import { play } from "../playing/rooms.js";

/** @import { ApiError } from "../../lib/api.js" */

/**
 * @typedef {object} Listed Anyone can edit these.
 * @property {string} id
 * @property {string} name
 * @property {string} url
 * @property {string} [country] Its code.
 * @property {string[]} genres
 * @property {number} [bitrate]
 * @property {string} [artwork]
 */

/** @typedef {{name?: string, country?: string, genre?: string}} Wanted */

const PAGE = 40;
/** Each search goes out to the internet. */
const TYPING_PAUSE = 400;
const regions = new Intl.DisplayNames("en", { type: "region" });

/** @param {Wanted} initial */
export function directoryPage({ name, country, genre }) {
  const wanted = new Signal(/** @type {Wanted} */ ({ name, country, genre }));
  const tries = new Signal(0);
  /** @param {Wanted} change */
  const narrow = (change) => {
    wanted.value = { ...wanted.value, ...change };
    amend(link("directory", wanted.value));
  };
  const retry = () => {
    tries.value += 1;
  };
  const pickers = () => [
    headingPicker("countries", "Country", wanted.value.country, (chosen) => narrow({ country: chosen })),
    headingPicker("genres", "Genre", wanted.value.genre, (chosen) => narrow({ genre: chosen })),
  ];
  const search = (/** @type {string} */ text) => narrow({ name: text });
  return [
    breadcrumbs([{ title: "Radio", href: link("radio") }]),
    pageHeader("Find stations"),
    searchField({ label: "Station's name", placeholder: "Search by name", value: name, search, pause: TYPING_PAUSE }),
    h(
      "div.pickers",
      {},
      show(() => tries.value, pickers),
    ),
    show(
      () => ({ ...wanted.value, tries: tries.value }),
      () => results(wanted.value, retry),
    ),
  ];
}

/**
 * @param {"countries" | "genres"} kind
 * @param {string} label
 * @param {string | undefined} initial
 * @param {(id: string) => void} choose
 */
function headingPicker(kind, label, initial, choose) {
  const any = { value: "", label: `Any ${label.toLowerCase()}` };
  const picker = select(label, [any, ...(initial ? [{ value: initial, label: initial }] : [])], initial, choose);
  /** @param {{id: string, name: string}[]} headings */
  const fill = (headings) => {
    // The directory's own names for countries are the formal ones.
    const named = headings.map(({ id, name }) => ({
      id,
      name: kind === "genres" ? capitalised(name) : (regions.of(id) ?? name),
    }));
    for (const { id, name } of named.sort((a, b) => a.name.localeCompare(b.name))) {
      const option = (id === initial && picker.options.item(1)) || new Option();
      picker.append(Object.assign(option, { value: id, text: name }));
    }
  };
  // If the directory is out of reach, the results say so.
  api("GET", `/radio-directory/${kind}`).then(fill, () => {});
  return picker;
}

/**
 * @param {Wanted} wanted
 * @param {() => void} retry
 */
function results(wanted, retry) {
  /** @type {Signal<Listed[]>} */
  const found = new Signal([]);
  /** @type {Signal<"loading" | "more" | "all" | ApiError>} */
  const stage = new Signal("loading");
  let start = 0;
  const loadMore = async () => {
    /** @type {Listed[]} */
    const page = await api("GET", `/radio-directory/stations${query({ ...wanted, start, count: PAGE })}`);
    start += PAGE;
    // The ranking may change between two pages, and the hub leaves out entries that cannot be played.
    found.value = [...new Map([...found.value, ...page].map((station) => [station.id, station])).values()];
    stage.value = page.length > PAGE / 2 ? "more" : "all";
  };
  loadMore().catch((error) => {
    stage.value = error;
  });
  const foot = () => {
    const now = stage.value;
    return typeof now === "string"
      ? { now, isEmpty: found.value.length === 0 }
      : { problem: now.message, hint: now.hint };
  };
  return [
    each(
      h("ul.rows", { "aria-label": "Stations" }),
      () => found.value,
      (station) => h("li", {}, stationRow(station())),
    ),
    show(foot, ({ now, isEmpty, problem, hint }) => {
      if (problem)
        return emptyState("alert", problem, hint, button("Try again", retry), linkButton("Saved stations", "radio"));
      if (now === "loading") return spinner();
      if (isEmpty) return emptyState("radio", "No stations fit", "Try fewer letters, or another country or genre.");
      const credit = note("From Radio Browser, a directory that anyone can edit.");
      return [now === "more" && h("div.actions.centred", {}, button("More stations", loadMore)), credit];
    }),
  ];
}

/** @param {Listed} station */
function stationRow({ id, name, url, country, genres, bitrate, artwork: logo }) {
  const isSaved = () => Boolean(stations.value?.some((saved) => saved.url === url));
  const save = async () => {
    if (isSaved()) return toast(`${name} is among your stations`);
    const saved = await api("POST", path`/radio-directory/stations/${id}/save`);
    const star = () => api("POST", "/favourites", { source: { station: String(saved.id) } });
    toast(`Saved ${saved.name}`, { offer: { label: "Add to favourites", run: star } });
  };
  return row({
    lead: artwork(logo, "radio", name),
    title: name,
    detail: [country && regions.of(country), genres.slice(0, 2).join(", "), bitrate && `${bitrate} kbit/s`],
    action: () => play({ directoryStation: id }, ["radio"]),
    controls: iconButton(() => (isSaved() ? "check" : "add"), `Save ${name}`, save, { "aria-pressed": isSaved }),
  });
}
