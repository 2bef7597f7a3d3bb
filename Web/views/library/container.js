// Any container, as a list that can be sorted, filtered and jumped in.

import { api, path, query } from "../../lib/api.js";
import { h, show, when } from "../../lib/dom.js";
import { counted, dotted } from "../../lib/format.js";
import { amend, link } from "../../lib/router.js";
import { Signal } from "../../lib/signals.js";
import { ownLibrary } from "../../state/media.js";
import { button, iconButton } from "../../ui/controls.js";
import { listing } from "../../ui/listing.js";
import { emptyState } from "../../ui/parts.js";
import { searchField } from "../../ui/search-field.js";
import { closeSheet, menu, sheet } from "../../ui/sheet.js";
import { contents, idsOf } from "./contents.js";
import { nounInside } from "./entries.js";
import { hero, playAndShuffle } from "./hero.js";
import { childrenOf, firstOf } from "./lists.js";

/** @import { Pages } from "../../lib/pages.js" */
/** @import { LongList } from "../../ui/long-list.js" */
/** @import { Entry } from "./entries.js" */
/** @import { Arrangement } from "./lists.js" */

const ORDERS = { "": "As the library has it", title: "Title", artist: "Artist" };
const ORDERS_BY_DATE = { newest: "Newest first", oldest: "Oldest first" };

/**
 * @param {string} library
 * @param {string} id
 * @param {Entry | undefined} container Undefined if its library does not describe it.
 * @param {Arrangement} initial
 */
export function containerPage(library, id, container, initial) {
  const arrangement = new Signal(initial);
  /** @type {Signal<Pages<Entry> | undefined>} */
  const shown = new Signal(undefined);
  /** @type {LongList<Entry> | undefined} */
  let list;

  /** @param {Arrangement} change */
  const arrange = (change) => {
    arrangement.value = { ...arrangement.value, ...change };
    amend(link("library", { library, id, ...arrangement.value }));
  };
  /** @type {number | undefined} The entry to go to, once the list is there. */
  let wanted;
  const goToWanted = () => {
    if (!list || wanted === undefined) return;
    list.focus(wanted, undefined, "start");
    wanted = undefined;
  };
  /** @type {(sort: string | undefined, index: number) => void} */
  const jump = (sort, index) => {
    wanted = index;
    if (sort === arrangement.value.sort) goToWanted();
    else arrange({ sort });
  };

  const body = show(
    () => arrangement.value,
    (now) => {
      const pages = childrenOf(library, id, now);
      shown.value = pages;
      list = undefined;
      const full = () => {
        list = contents(pages, { library, id, ...now });
        requestAnimationFrame(goToWanted);
        return list.element;
      };
      return listing(pages, full, () =>
        now.filter
          ? emptyState("search", "Nothing fits", "Try fewer letters, or another word.")
          : emptyState("folder", "Nothing here", "Go back, or search from the library's first page."),
      );
    },
  );
  const isEmpty = () => shown.value?.total === 0 && !arrangement.value.filter;
  const tools = h(
    "div.list-tools",
    { hidden: isEmpty },
    searchField({
      label: "Filter",
      placeholder: "Filter",
      value: initial.filter,
      search: (filter) => arrange({ filter }),
    }),
    iconButton("sort", "Sort", () => chooseOrder(library, arrangement.value.sort, (sort) => arrange({ sort })), {
      "data-on": () => Boolean(arrangement.value.sort),
    }),
    iconButton("letters", "Jump to a letter", () => chooseLetter(library, id, arrangement.value.sort, jump), {
      disabled: () => Boolean(arrangement.value.filter),
    }),
  );
  /** @param {boolean} shuffle */
  const ids = (shuffle) => idsOf({ library, id, ...arrangement.value, ...(shuffle && { sort: undefined }) });
  return [container && head(container, () => shown.value, ids), tools, body];
}

/**
 * @param {Entry} container
 * @param {() => Pages<Entry> | undefined} shown
 * @param {(shuffle: boolean) => Promise<string[]>} ids What Play and Shuffle play.
 */
function head(container, shown, ids) {
  const kinds = () => {
    const pages = shown();
    return pages ? firstOf(pages, 20).map(({ kind }) => kind) : [];
  };
  const count = () => shown()?.total !== undefined && counted(shown()?.total ?? 0, nounInside(container) ?? "item");
  // Nobody means to queue every film that they own.
  const hasPlay = () =>
    shown()?.total !== 0 && !(container.library === ownLibrary() && ["films", "series"].includes(container.id));
  return hero(container, {
    shape: ["album", "artist"].includes(container.kind) ? "square" : undefined,
    facts: () => dotted(container.artist !== container.title && container.artist, count()),
    actions: when(hasPlay, () => playAndShuffle(container, kinds, ids)),
    kinds,
  });
}

/**
 * @param {string} library
 * @param {string | undefined} present
 * @param {(sort: string | undefined) => void} choose
 */
function chooseOrder(library, present, choose) {
  const orders = { ...ORDERS, ...(library === ownLibrary() && ORDERS_BY_DATE) };
  return menu(
    "Sort",
    Object.entries(orders).map(([sort, label]) => ({
      label,
      icon: "sort",
      isChosen: sort === (present ?? ""),
      run: () => choose(sort || undefined),
    })),
  );
}

/**
 * A list that does not go by a name is sorted by title for it.
 * @param {string} library
 * @param {string} id
 * @param {string | undefined} present The list's order.
 * @param {(sort: string | undefined, index: number) => void} jump
 */
async function chooseLetter(library, id, present, jump) {
  /** @type {(sort: string | undefined) => Promise<{letter: string, index: number}[]>} */
  const read = (sort) => api("GET", path`/devices/${library}/initials` + query({ id, sort }));
  let sort = present;
  let initials = await read(sort);
  if (initials.length === 0) {
    sort = "title";
    initials = await read(sort);
  }
  if (initials.length === 0) throw new Error("This list holds several kinds of thing, so it has no letters.");
  const keys = initials.map(({ letter, index }) => button(letter, () => closeSheet().then(() => jump(sort, index))));
  return sheet("Jump to a letter", () => h("div.letters", {}, keys));
}
