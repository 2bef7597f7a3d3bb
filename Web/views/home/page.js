// Home: every room and what it plays, and the quick ways to start something.

import { each, h, show } from "../../lib/dom.js";
import { link } from "../../lib/router.js";
import { devicesAs, devicesThatCan } from "../../state/devices.js";
import { ownLibrary } from "../../state/media.js";
import { chooseRoom, groupOf, isPlaying } from "../../state/players.js";
import { acting } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { caption, pageHeader, section } from "../../ui/parts.js";
import { ask, closeSheet } from "../../ui/sheet.js";
import { shelf } from "../library/front.js";
import { isPlayer, playHere, stopPlayingHere } from "../playing/here.js";
import { playOn } from "../playing/rooms.js";
import { hasMedia } from "../playing/transport.js";
import { chooseFiles } from "../playing/uploads.js";
import { nothingFound } from "../settings/devices.js";
import { roomCard } from "./room-card.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { IconName } from "../../ui/icons.js" */

/** A group is shown as its leader. Pausing a room does not move it. */
function rooms() {
  const leaders = devicesAs("player", "remote").filter(({ id }) => (groupOf(id)?.members[0].id ?? id) === id);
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

export function homePage() {
  const settings = h("a.round.phone-only", { href: link("settings"), "aria-label": "Settings" }, icon("settings"));
  const advice = "TVs and speakers appear here as they are found. They must be on the same network as the hub.";
  const toggleHere = async () => (isPlayer() ? stopPlayingHere() : chooseRoom(await playHere()));
  return [
    pageHeader("Home", settings),
    h("p.note.lede", {}, summary),
    each(h("div.rooms"), rooms, roomCard),
    show(
      () => rooms().length === 0,
      (isEmpty) => isEmpty && nothingFound("speaker", "No rooms yet", advice),
    ),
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
    show(ownLibrary, (library) => library && shelf({ library, id: "albums", title: "Albums" })),
  ];
}
