// One photo of a list at a time, filling the window.

import { api, path } from "../../lib/api.js";
import { followPointer, h, listenTo, show } from "../../lib/dom.js";
import { amend, back, link } from "../../lib/router.js";
import { derived, effect, onCleanup, Signal } from "../../lib/signals.js";
import { iconButton } from "../../ui/controls.js";
import { listing } from "../../ui/listing.js";
import { caption, emptyState } from "../../ui/parts.js";
import { linkTo } from "../library/entries.js";
import { ALL_PHOTOS, childrenOf, entryPages } from "../library/lists.js";
import { tvButton } from "./on-tv.js";

/** @import { Entry } from "../library/entries.js" */

/** The pixels that a finger must travel to turn to another photo. */
const SWIPE = 50;

/** Safari refuses a page that changes its address more than a hundred times in ten seconds. */
const ADDRESS_PAUSE = 250;

/**
 * @param {string} library
 * @param {string} id
 */
function onePhoto(library, id) {
  return entryPages(library, async () => {
    const trail = await api("GET", path`/devices/${library}/trail?id=${id}`);
    return { total: 1, entries: trail.slice(-1) };
  });
}

/** @param {Record<string, string | undefined>} query With `at`, a place in the container `id`; without, the photo `id`. */
export function viewerPage({ library = "", id = "0", sort, filter, at }) {
  const pages = at ? childrenOf(library, id, { sort, filter }) : onePhoto(library, id);
  const wanted = new Signal(Number.parseInt(at ?? "", 10) || 0);
  const last = () => (pages.total ?? Number.POSITIVE_INFINITY) - 1;
  const index = derived(() => Math.max(0, Math.min(wanted.value, last())));
  const current = derived(() => pages.at(index()));
  effect(() => pages.want(Math.max(0, index() - 1), index() + 1));
  let addressTimer = 0;
  onCleanup(() => clearTimeout(addressTimer));
  /** @param {number} step */
  const turn = (step) => {
    wanted.value = Math.max(0, Math.min(index() + step, last()));
    clearTimeout(addressTimer);
    const address = link("photo", { library, id, sort, filter, at: at && String(index()) });
    // An open sheet has the history's last step, which is not this page's to change.
    addressTimer = setTimeout(() => document.querySelector("dialog[open]") || amend(address), ADDRESS_PAUSE);
  };
  const close = () => back(link("library", { library, id: at && (id === ALL_PHOTOS.id ? "photos" : id) }));
  listenTo(document, "keydown", (/** @type {KeyboardEvent} */ event) => {
    if (event.altKey || event.metaKey || document.querySelector("dialog[open]")) return;
    if (event.key === "Escape") close();
    if (event.key === "ArrowLeft" || event.key === "ArrowRight") turn(event.key === "ArrowLeft" ? -1 : 1);
  });

  // The neighbours lie beside the window, so that they are fetched before a swipe brings them in.
  const slides = [-1, 0, 1].map((step) =>
    h(
      "div.slide",
      { "aria-hidden": step !== 0, inert: step !== 0 },
      show(() => pages.at(index() + step), slide),
    ),
  );
  const strip = h("div.slides", {}, slides);
  strip.addEventListener("pointerdown", (event) => swipe(event, strip, turn));
  const place = () => pages.total && `${(index() + 1).toLocaleString("en")} of ${pages.total.toLocaleString("en")}`;
  const footer = h(
    "footer",
    {},
    iconButton("left", "Previous photo", () => turn(-1), { disabled: () => index() === 0 }),
    tvButton(current),
    iconButton("right", "Next photo", () => turn(1), { disabled: () => index() >= last() }),
  );
  const title = h(
    "h1",
    {},
    caption(() => current()?.title ?? "Photos", place),
  );
  return h(
    "div.viewer",
    {},
    h("header", {}, iconButton("close", "Close", close), title),
    listing(
      pages,
      () => strip,
      () => emptyState("image", "Nothing here", undefined),
    ),
    footer,
  );
}

/**
 * A folder may hold other things among its photos.
 * @param {Entry | undefined} entry
 */
function slide(entry) {
  if (!entry) return;
  if (entry.kind !== "image") return h("a.button", { href: linkTo(entry) }, `Open ${entry.title}`);
  const sources = [entry.picture, entry.artwork].filter(Boolean);
  const image = h("img", { alt: entry.title, draggable: "false", src: sources.shift() });
  image.addEventListener("error", () => {
    const smaller = sources.shift();
    if (smaller) image.src = smaller;
    else
      image.replaceWith(emptyState("alert", "This photo cannot be shown", "It could not be read, or the hub is away."));
  });
  return image;
}

/**
 * @param {PointerEvent} start
 * @param {HTMLElement} strip
 * @param {(step: number) => void} turn
 */
function swipe(start, strip, turn) {
  if (!start.isPrimary || start.button !== 0) return;
  const travel = (/** @type {PointerEvent} */ event) => event.clientX - start.clientX;
  followPointer(
    start,
    (event) => {
      strip.style.translate = `${travel(event)}px`;
    },
    (event, isLifted) => {
      strip.style.translate = "";
      if (isLifted && Math.abs(travel(event)) >= SWIPE) turn(-Math.sign(travel(event)));
    },
  );
}
