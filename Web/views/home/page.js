// Home: what is unfinished, every room and what it plays, and the quick ways to start something.

import { api } from "../../lib/api.js";
import { each, h, show, when } from "../../lib/dom.js";
import { counted } from "../../lib/format.js";
import { link } from "../../lib/router.js";
import { devicesAs, devicesThatCan } from "../../state/devices.js";
import { media, ownLibrary } from "../../state/media.js";
import { favourites, recentlyPlayed } from "../../state/picks.js";
import { chooseRoom, frontOf, isPlaying } from "../../state/players.js";
import { acting, button } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { caption, pageHeader, section, shelf } from "../../ui/parts.js";
import { ask, closeSheet } from "../../ui/sheet.js";
import { toast } from "../../ui/toast.js";
import { containerShelf } from "../library/shelves.js";
import { pickTile } from "../picks/tiles.js";
import { isPlayer, playHere, stopPlayingHere } from "../playing/here.js";
import { play, playOn } from "../playing/rooms.js";
import { hasMedia } from "../playing/transport.js";
import { chooseFiles } from "../playing/uploads.js";
import { nothingFound } from "../settings/devices.js";
import { continueShelves } from "./continue.js";
import { firstSteps } from "./first-steps.js";
import { roomCard } from "./room-card.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Live } from "../../lib/live.js" */
/** @import { Pick } from "../../state/picks.js" */
/** @import { IconName } from "../../ui/icons.js" */

const SHELF_LENGTH = 20;

/** A group has one card. Pausing a room does not move it. */
function rooms() {
  const leaders = devicesAs("player", "remote").filter(({ id }) => frontOf(id)?.id === id);
  const isBusy = (/** @type {(typeof leaders)[0]} */ { id, roles }) => hasMedia(id) && !roles.includes("remote");
  return [...leaders.filter(isBusy), ...leaders.filter((device) => !isBusy(device))];
}

function summary() {
  const count = rooms().filter(({ id }) => isPlaying(id)).length;
  return count === 0 ? "All is quiet" : `${count === 1 ? "One room is" : `${count} rooms are`} playing`;
}

function playLink() {
  const inApps = devicesThatCan("links").length > 0 ? " A YouTube video opens in a TV's own app." : "";
  return ask({
    title: "Play a link",
    note: `A stream, a file on the web or a playlist.${inApps}`,
    fields: [{ label: "Address", placeholder: "https://", isAddress: true }],
    verb: "Choose a room",
    run: (url) => closeSheet().then(() => playOn({ urls: [url] })),
  });
}

/**
 * @param {IconName} name
 * @param {string} title
 * @param {Child} detail
 * @param {() => unknown} action
 * @param {() => boolean} [isOn]
 */
function shortcut(name, title, detail, action, isOn) {
  const attributes = { onclick: acting(action), "aria-pressed": isOn };
  return h("button.shortcut", attributes, icon(name), caption(title, detail));
}

async function pauseAll() {
  /** @type {{paused: unknown[], problems: string[]}} */
  const { paused, problems } = await api("POST", "/pause-all");
  if (problems.length > 0) throw new Error(problems.join(" "));
  toast(`Paused ${counted(paused.length, "room")}`);
}

/**
 * @param {string} title
 * @param {string} page The one that has them all.
 * @param {Live<Pick[]>} picks
 * @param {"favourite" | "recent"} list
 */
function pickShelf(title, page, picks, list) {
  const tiles = show(
    () => picks.value?.slice(0, SHELF_LENGTH) ?? [],
    (first) => first.map((pick) => pickTile(pick, list)),
  );
  return shelf(title, { href: link(page), isHidden: () => !picks.value?.length }, h("div.tiles", {}, tiles));
}

/** What can be done to the whole home at once. */
function quickActions() {
  const shuffle = () => play({ library: ownLibrary(), ids: ["tracks"], shuffle: true }, ["audio"]);
  const offered = () => ({
    canPause: devicesAs("player").some(({ id }) => isPlaying(id)),
    canShuffle: Boolean(ownLibrary() && media.value?.totals.tracks),
  });
  const buttons = show(offered, ({ canPause, canShuffle }) => [
    canShuffle && button("Shuffle everything", shuffle, { icon: "shuffle" }),
    canPause && button("Pause all", pauseAll, { icon: "pause" }),
  ]);
  return h("div.actions.quick", {}, buttons);
}

export function homePage() {
  /** @type {(page: string, label: string, name: IconName) => HTMLElement} */
  const pageLink = (page, label, name) =>
    h("a.round.phone-only", { href: link(page), "aria-label": label }, icon(name));
  const advice = "TVs and speakers appear here as they are found. They must be on the same network as the hub.";
  const toggleHere = async () => (isPlayer() ? stopPlayingHere() : chooseRoom(await playHere()));
  return [
    pageHeader("Home", pageLink("alarms", "Alarms", "alarm"), pageLink("settings", "Settings", "settings")),
    h("p.note.lede", {}, summary),
    firstSteps(),
    ...continueShelves(),
    quickActions(),
    each(h("div.rooms"), rooms, roomCard),
    when(
      () => rooms().length === 0,
      () => nothingFound("speaker", "No rooms yet", advice),
    ),
    pickShelf("Favourites", "favourites", favourites, "favourite"),
    pickShelf("Recently played", "history", recentlyPlayed, "recent"),
    section(
      "From this device",
      h(
        "div.shortcuts-row",
        {},
        shortcut("image", "Photos", "and videos", chooseFiles),
        shortcut("link", "A link", "or a stream", playLink),
        shortcut("phone", "Play here", () => (isPlayer() ? "is on" : "in this tab"), toggleHere, isPlayer),
      ),
    ),
    show(ownLibrary, (library) => library && containerShelf({ library, id: "albums", title: "Albums" })),
  ];
}
