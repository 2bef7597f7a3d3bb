// The library: a front page with search, or the page of one of its entries.

import { h, show } from "../../lib/dom.js";
import { amend, go, link } from "../../lib/router.js";
import { Signal } from "../../lib/signals.js";
import { chosenDevice, devicesAreKnown, devicesAs, deviceWith } from "../../state/devices.js";
import { media, ownLibrary } from "../../state/media.js";
import { icon } from "../../ui/icons.js";
import { pageHeader } from "../../ui/parts.js";
import { searchField } from "../../ui/search-field.js";
import { menu } from "../../ui/sheet.js";
import { scanProgress } from "../settings/folders.js";
import { entryPage } from "./entry-page.js";
import { frontPage, nothingShared } from "./front.js";
import { searchAll, searchGroup } from "./search.js";

// The hub's own library comes first only if it shares something.
const { current: currentLibrary, choose: chooseLibrary } = chosenDevice(
  "library",
  ({ id, online }) => online && (id === ownLibrary()) === Boolean(media.value?.folders.length),
);

/** @param {Record<string, string | undefined>} query */
export function libraryPage(query) {
  if (query.library && query.id) return entryPage(query.library, query.id, query);
  const library = () => query.library ?? (media.value || media.error ? currentLibrary()?.id : undefined);
  const text = new Signal(query.q ?? "");
  const searched = () => {
    const online = devicesAs("library").flatMap(({ id, online }) => (online ? [id] : []));
    return query.group || online.length < 2 ? undefined : online;
  };
  const body = show(
    () => ({ id: library(), words: text.value, all: text.value && searched(), isKnown: devicesAreKnown() }),
    ({ id, words, all, isKnown }) => {
      if (!id && words) return searchAll([], words);
      if (!id) return isKnown && devicesAs("library").length === 0 && nothingShared();
      if (!words) return frontPage(id);
      return query.group ? searchGroup(id, query.group, words) : searchAll(all || [id], words);
    },
  );
  const scope = () => (searched() ? "all libraries" : (deviceWith(library())?.name ?? "the library"));
  /** @param {string} words */
  const search = (words) => {
    text.value = words;
    amend(link("library", { ...query, q: words }));
  };
  const field = searchField({ label: "Search", placeholder: () => `Search ${scope()}`, value: query.q, search });
  return [pageHeader("Library", libraryPicker(library)), field, scanProgress(), body];
}

/** @param {() => string | undefined} library */
function libraryPicker(library) {
  const onclick = () =>
    menu(
      "Choose a library",
      devicesAs("library").map(({ id, name, online, model }) => ({
        label: name,
        detail: online ? model : "Away",
        icon: "library",
        isChosen: id === library(),
        run: () => {
          chooseLibrary(id);
          go(link("library"));
        },
      })),
    );
  const name = () => deviceWith(library())?.name;
  const attributes = {
    hidden: () => devicesAs("library").length < 2,
    "aria-haspopup": "dialog",
    "aria-label": () => `Library: ${name()}`,
    onclick,
  };
  return h("button.picker.room-picker", attributes, h("span.title", {}, name), icon("down"));
}
