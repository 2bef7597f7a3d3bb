// The app's pages. The code of all but Home and Now Playing is fetched when the page is first opened.

import { api } from "./lib/api.js";
import { show } from "./lib/dom.js";
import { onConnect } from "./lib/live.js";
import { Signal } from "./lib/signals.js";
import { didNotLoad } from "./ui/listing.js";
import { spinner } from "./ui/parts.js";
import { homePage } from "./views/home/page.js";
import { nowPlaying } from "./views/playing/now-playing.js";

/** @import { Child } from "./lib/dom.js" */
/** @import { IconName } from "./ui/icons.js" */

/** @typedef {(query: Record<string, string>, isPane: boolean) => Child | Child[]} View */

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {View} [view] Once its code is here.
 * @property {() => Promise<View>} [load]
 * @property {IconName} [icon] A page without one is not in the navigation.
 * @property {boolean} [isWideOnly] It has no tab on a phone.
 * @property {string} [under] The page that stands for it in the navigation.
 */

/** @type {Record<string, Page>} */
export const PAGES = {
  home: { title: "Home", icon: "home", view: homePage },
  favourites: {
    title: "Favourites",
    under: "home",
    load: async () => (await import("./views/picks/page.js")).favouritesPage,
  },
  history: {
    title: "Recently played",
    under: "home",
    load: async () => (await import("./views/picks/page.js")).historyPage,
  },
  remote: { title: "Remote", icon: "remote", load: async () => (await import("./views/remote/page.js")).remotePage },
  library: {
    title: "Library",
    icon: "library",
    load: async () => (await import("./views/library/page.js")).libraryPage,
  },
  named: { title: "Library", under: "library", load: async () => (await import("./views/library/named.js")).namedPage },
  playlists: {
    title: "Playlists",
    under: "library",
    load: async () => (await import("./views/library/playlists.js")).playlistsPage,
  },
  photo: { title: "Photos", under: "library", load: async () => (await import("./views/photos/viewer.js")).viewerPage },
  playing: { title: "Now Playing", view: nowPlaying },
  queue: {
    title: "Queue",
    icon: "queue",
    isWideOnly: true,
    load: async () => (await import("./views/playing/queue.js")).queueView,
  },
  radio: { title: "Radio", icon: "radio", load: async () => (await import("./views/radio/page.js")).radioPage },
  directory: {
    title: "Find stations",
    under: "radio",
    load: async () => (await import("./views/radio/directory.js")).directoryPage,
  },
  alarms: {
    title: "Alarms",
    icon: "alarm",
    isWideOnly: true,
    load: async () => (await import("./views/alarms/page.js")).alarmsPage,
  },
  screens: {
    title: "Screens",
    icon: "screen",
    load: async () => (await import("./views/screens/page.js")).screensPage,
  },
  settings: {
    title: "Settings",
    icon: "settings",
    isWideOnly: true,
    load: async () => (await import("./views/settings/page.js")).settingsPage,
  },
  airplay: {
    title: "AirPlay",
    under: "settings",
    load: async () => (await import("./views/settings/airplay.js")).airPlayPage,
  },
  "apple-home": {
    title: "Apple Home",
    under: "settings",
    load: async () => (await import("./views/settings/apple-home.js")).appleHomePage,
  },
  shortcuts: {
    title: "Shortcuts",
    under: "settings",
    load: async () => (await import("./views/settings/shortcuts.js")).shortcutsPage,
  },
};

/**
 * Fetches a page's code, unless it is here.
 * @param {Page} page
 */
export async function prepare(page) {
  page.view ??= await page.load?.();
}

/**
 * @param {Page} page
 * @param {Record<string, string>} query
 * @param {boolean} [isPane] Whether it stands beside another page.
 */
export function build(page, query, isPane = false) {
  if (page.view) return page.view(query, isPane);
  /** @type {Signal<"loading" | "here" | "failed">} */
  const stage = new Signal("loading");
  const load = async () => {
    const outcome = await prepare(page).catch(() => "failed");
    stage.value = outcome === "failed" ? "failed" : "here";
  };
  onConnect(load);
  // Some browsers remember that a module failed, until the app is loaded anew. That needs the hub.
  const retry = async () => {
    await load();
    if (stage.value === "here") return;
    await api("GET", "/hub");
    location.reload();
  };
  const failure = () => didNotLoad("The hub did not send this page. Check that it is running.", retry);
  return show(
    () => stage.value,
    (now) => (now === "here" ? page.view?.(query, isPane) : now === "loading" ? spinner() : failure()),
  );
}
