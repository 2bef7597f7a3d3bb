// Matches in one library, or the first few in each of all.

import { api, path } from "../../lib/api.js";
import { h, show } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { deviceWith } from "../../state/devices.js";
import { listing } from "../../ui/listing.js";
import { LongList } from "../../ui/long-list.js";
import { emptyState, note, section } from "../../ui/parts.js";
import { entryPages, entryRow, firstOf, playAlone } from "./entries.js";

const FIRST_FEW = 6;

/**
 * @param {string} library
 * @param {string} text
 */
function matches(library, text) {
  return entryPages(library, async (start, count) => {
    const [page] = await api("GET", path`/search?text=${text}&library=${library}&start=${start}&count=${count}`);
    return page;
  });
}

/**
 * @param {string} library
 * @param {string} text
 */
export function searchOne(library, text) {
  const pages = matches(library, text);
  const full = () => [
    h("p.note", { role: "status" }, () => counted(pages.total ?? 0, "result")),
    new LongList({ label: "Results", pages, build: (entry) => entryRow(entry, playAlone) }).element,
  ];
  return listing(pages, full, () => emptyState("search", "No results", "Try fewer letters, or another word."));
}

/**
 * Each library is asked by itself, so that a slow one holds up no other.
 * @param {string[]} libraries
 * @param {string} text
 */
export function searchAll(libraries, text) {
  return libraries.map((library) => {
    const pages = matches(library, text);
    const href = link("library", { library, q: text, only: "1" });
    const full = () => [
      show(
        () => firstOf(pages, FIRST_FEW),
        (entries) =>
          h(
            "div",
            {},
            entries.map((entry) => entryRow(entry, playAlone)),
          ),
      ),
      h(
        "div.actions",
        { hidden: () => (pages.total ?? 0) <= FIRST_FEW },
        h("a.button", { href }, () => `All ${counted(pages.total ?? 0, "result")}`),
      ),
    ];
    return section(
      deviceWith(library)?.name ?? "Library",
      listing(pages, full, () => note("No results.")),
    );
  });
}
