// The library: a front page with search, or one of its containers.

import { h, show } from "../../lib/dom.js";
import { amend, go, link } from "../../lib/router.js";
import { onCleanup, Signal } from "../../lib/signals.js";
import { chosenDevice, devicesAreKnown, devicesAs, deviceWith } from "../../state/devices.js";
import { media, ownLibrary } from "../../state/media.js";
import { icon } from "../../ui/icons.js";
import { pageHeader } from "../../ui/parts.js";
import { menu } from "../../ui/sheet.js";
import { scanProgress } from "../settings/folders.js";
import { containerPage } from "./container.js";
import { frontPage, nothingShared } from "./front.js";
import { searchAll, searchOne } from "./search.js";

/** The pause in typing after which a search starts. */
const TYPING_PAUSE = 140;

// The hub's own library comes first only if it shares something.
const { current: currentLibrary, choose: chooseLibrary } = chosenDevice(
  "library",
  ({ id, online }) => online && (id === ownLibrary()) === Boolean(media.value?.folders.length),
);

/** @param {Record<string, string | undefined>} query */
export function libraryPage(query) {
  if (query.library && query.id) return containerPage(query.library, query.id);
  const library = () => query.library ?? (media.value || media.error ? currentLibrary()?.id : undefined);
  const text = new Signal(query.q ?? "");
  const searched = () => {
    const online = devicesAs("library").flatMap(({ id, online }) => (online ? [id] : []));
    return query.only || online.length < 2 ? undefined : online;
  };
  const body = show(
    () => ({ id: library(), words: text.value, all: text.value && searched(), isKnown: devicesAreKnown() }),
    ({ id, words, all, isKnown }) => {
      if (!id) return isKnown && devicesAs("library").length === 0 && nothingShared();
      if (!words) return frontPage(id);
      return all ? searchAll(all, words) : searchOne(id, words);
    },
  );
  const scope = () => (searched() ? "all libraries" : (deviceWith(library())?.name ?? "the library"));
  /** @param {string} words */
  const search = (words) => {
    text.value = words;
    amend(link("library", { ...query, q: words }));
  };
  return [pageHeader("Library", libraryPicker(library)), searchField(query.q, scope, search), scanProgress(), body];
}

/**
 * @param {string | undefined} initial
 * @param {() => string} scope
 * @param {(text: string) => void} search
 */
function searchField(initial, scope, search) {
  let timer = 0;
  onCleanup(() => clearTimeout(timer));
  const input = h("input.field", {
    type: "search",
    value: initial,
    maxlength: 100,
    "aria-label": "Search",
    "aria-keyshortcuts": "/",
    placeholder: () => `Search ${scope()}`,
    autocomplete: "off",
    enterkeyhint: "search",
    oninput: () => {
      clearTimeout(timer);
      timer = setTimeout(() => search(input.value.trim()), TYPING_PAUSE);
    },
  });
  return h("div.search", { role: "search" }, icon("search"), input);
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
