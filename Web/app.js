// The frame around the pages: navigation, the page that the address names, and the second pane.

import { h, listenTo, matches, show, when } from "./lib/dom.js";
import { go, keepScroll, link, route } from "./lib/router.js";
import { build, PAGES, prepare } from "./pages.js";
import { icon } from "./ui/icons.js";
import { attempt } from "./ui/toast.js";
import { start } from "./views/pairing.js";
import { useLockScreen } from "./views/playing/lock-screen.js";
import { nextEpisodeBars } from "./views/playing/next-episode.js";
import { playerBar } from "./views/playing/now-playing.js";
import { uploadBar } from "./views/playing/uploads.js";

const pageName = () => (Object.hasOwn(PAGES, route.value.page) ? route.value.page : "home");

function navigation() {
  const links = Object.entries(PAGES).map(([name, page]) => {
    const isCurrent = () => (PAGES[pageName()].under ?? pageName()) === name && "page";
    const attributes = { href: link(name), "aria-current": isCurrent, "data-wide": page.isWideOnly };
    return page.icon && h("a", attributes, icon(page.icon), page.title);
  });
  const logo = h("img", { src: "/icons/icon.svg", alt: "", width: 36, height: 36 });
  return h("nav.nav", { "aria-label": "Pages" }, h("div.brand", {}, logo, h("span", {}, "Hearthcast")), links);
}

function page() {
  const name = pageName();
  document.title = `${PAGES[name].title} · Hearthcast`;
  const scroller = h("div.scroller", { "data-page": name, tabindex: -1 }, build(PAGES[name], route.value.query));
  keepScroll(scroller);
  // The keyboard and a screen reader go on from the new page, not from the link that led to it.
  queueMicrotask(() => scroller.focus({ preventScroll: true }));
  return scroller;
}

/** @param {"playing" | "queue" | false} kind */
function secondPane(kind) {
  if (!kind) return;
  const view = build(PAGES[kind], {}, true);
  return h("aside.side", { "aria-label": PAGES[kind].title }, h("div.scroller", {}, view));
}

/** @param {KeyboardEvent} event */
function searchOnSlash(event) {
  if (event.key !== "/" || /** @type {Element} */ (event.target).closest("dialog, input")) return;
  event.preventDefault();
  const focus = () => /** @type {HTMLElement?} */ (document.querySelector("[type=search]"))?.focus();
  if (document.querySelector("[type=search]")) return focus();
  attempt(async () => {
    await prepare(PAGES.library);
    addEventListener("hashchange", focus, { once: true });
    go(link("library"));
  });
}

function shell() {
  const isWide = matches("(min-width: 740px) and (min-height: 520px)");
  listenTo(document, "keydown", searchOnSlash);
  useLockScreen();
  const bar = when(() => !isWide() && !["remote", "playing"].includes(pageName()), playerBar);
  return h(
    "div.shell",
    {},
    navigation(),
    h(
      "main",
      {},
      show(() => route.value, page),
    ),
    h("div.bars", {}, nextEpisodeBars(), uploadBar(), bar),
    show(() => isWide() && (pageName() === "playing" ? "queue" : "playing"), secondPane),
  );
}

start(shell);
// Only a secure page has it, and Chromium refuses it to one whose warning was clicked through.
navigator.serviceWorker?.register("/worker.js").catch(() => {});
