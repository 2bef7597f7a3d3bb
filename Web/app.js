// The frame around the pages: navigation, the page that the address names, and the second pane.

import { h, listenTo, matches, show } from "./lib/dom.js";
import { go, keepScroll, link, route } from "./lib/router.js";
import { icon } from "./ui/icons.js";
import { homePage } from "./views/home/page.js";
import { libraryPage } from "./views/library/page.js";
import { playlistsPage } from "./views/library/playlists.js";
import { start } from "./views/pairing.js";
import { useLockScreen } from "./views/playing/lock-screen.js";
import { nowPlaying, playerBar } from "./views/playing/now-playing.js";
import { queueView } from "./views/playing/queue.js";
import { uploadBar } from "./views/playing/uploads.js";
import { radioPage } from "./views/radio.js";
import { remotePage } from "./views/remote/page.js";
import { screensPage } from "./views/screens.js";
import { settingsPage } from "./views/settings/page.js";

/** @import { Child } from "./lib/dom.js" */
/** @import { IconName } from "./ui/icons.js" */

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {(query: Record<string, string>) => Child | Child[]} build
 * @property {IconName} [icon] A page without one is not in the navigation.
 * @property {boolean} [isWideOnly] It has no tab on a phone.
 * @property {string} [under] The page that stands for it in the navigation.
 */

/** @type {Record<string, Page>} */
const PAGES = {
  home: { title: "Home", icon: "home", build: homePage },
  remote: { title: "Remote", icon: "remote", build: remotePage },
  library: { title: "Library", icon: "library", build: libraryPage },
  playlists: { title: "Playlists", under: "library", build: playlistsPage },
  playing: { title: "Now Playing", build: () => nowPlaying({ isPage: true }) },
  queue: { title: "Queue", icon: "queue", isWideOnly: true, build: () => queueView({ isPage: true }) },
  radio: { title: "Radio", icon: "radio", build: radioPage },
  screens: { title: "Screens", icon: "screen", build: screensPage },
  settings: { title: "Settings", icon: "settings", isWideOnly: true, build: settingsPage },
};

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
  const scroller = h("div.scroller", { "data-page": name, tabindex: -1 }, PAGES[name].build(route.value.query));
  keepScroll(scroller);
  // The keyboard and a screen reader go on from the new page, not from the link that led to it.
  queueMicrotask(() => scroller.focus({ preventScroll: true }));
  return scroller;
}

/** @param {"playing" | "queue" | false} kind */
function secondPane(kind) {
  if (!kind) return;
  const view = (kind === "queue" ? queueView : nowPlaying)({ isPage: false });
  return h("aside.side", { "aria-label": PAGES[kind].title }, h("div.scroller", {}, view));
}

/** @param {KeyboardEvent} event */
function searchOnSlash(event) {
  if (event.key !== "/" || /** @type {Element} */ (event.target).closest("dialog, input")) return;
  event.preventDefault();
  const focus = () => /** @type {HTMLElement?} */ (document.querySelector("[type=search]"))?.focus();
  if (document.querySelector("[type=search]")) return focus();
  addEventListener("hashchange", focus, { once: true });
  go(link("library"));
}

function shell() {
  const isWide = matches("(min-width: 740px) and (min-height: 520px)");
  listenTo(document, "keydown", searchOnSlash);
  useLockScreen();
  const bar = show(
    () => !isWide() && !["remote", "playing"].includes(pageName()),
    (isShown) => isShown && playerBar(),
  );
  return h(
    "div.shell",
    {},
    navigation(),
    h(
      "main",
      {},
      show(() => route.value, page),
    ),
    h("div.bars", {}, uploadBar(), bar),
    show(() => isWide() && (pageName() === "playing" ? "queue" : "playing"), secondPane),
  );
}

start(shell);
