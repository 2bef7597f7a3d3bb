// What a remote needs only now and then.

import { api, path } from "../../lib/api.js";
import { can } from "../../state/devices.js";
import { remoteState } from "../../state/remotes.js";
import { ask, menu } from "../../ui/sheet.js";
import { toast } from "../../ui/toast.js";
import { listShortcuts } from "./shortcuts.js";

/** @import { Keys } from "./keys.js" */

/** @param {string} device */
export const hasMoreKeys = (device) => can(device, "keys") || can(device, "channels") || can(device, "apps");

/** @param {Keys} keys */
export function moreKeys(keys) {
  const hasKeys = can(keys.device, "keys");
  const hasChannels = can(keys.device, "channels");
  const findsRemote = hasKeys && remoteState(keys.device)?.canFindRemote;
  return menu("More", [
    hasKeys && { label: "Search on the TV", icon: "search", run: () => keys.press("search") },
    hasChannels && { label: "Channels", icon: "tv", run: () => channels(keys.device) },
    hasChannels && hasKeys && { label: "Channel up", icon: "up", run: () => keys.press("channel-up") },
    hasChannels && hasKeys && { label: "Channel down", icon: "down", run: () => keys.press("channel-down") },
    findsRemote && { label: "Find the TV's remote", icon: "remote", run: () => keys.press("find-remote") },
    can(keys.device, "apps") && { label: "Open an item in an app", icon: "link", run: () => deepLink(keys.device) },
    hasKeys && { label: "Keyboard shortcuts", icon: "keyboard", run: () => listShortcuts(keys.device) },
  ]);
}

/** @param {string} device */
function deepLink(device) {
  return ask({
    title: "Open an item in an app",
    note: "An item's id is usually in its address on the app's web site.",
    fields: [
      { label: "App", value: remoteState(device)?.app?.name },
      { label: "Item's id", isAddress: true },
      { label: "Kind: movie, episode, series or live", value: "movie" },
    ],
    verb: "Open",
    run: (app, contentId, mediaType) => api("POST", path`/devices/${device}/launch`, { app, contentId, mediaType }),
  });
}

/** @param {string} device */
async function channels(device) {
  /** @type {{number: string, name?: string}[]} */
  const found = await api("GET", path`/devices/${device}/channels`);
  if (found.length === 0) return toast("The TV has no channels", { hint: "Scan for them in the TV's own settings." });
  return menu(
    "Channels",
    found.map(({ number, name }) => ({
      label: name ?? number,
      detail: name && number,
      icon: "tv",
      isChosen: number === remoteState(device)?.channel?.number,
      run: () => api("POST", path`/devices/${device}/tune`, { number }),
    })),
  );
}
