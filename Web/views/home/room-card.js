// One room on Home: what it plays, or for a TV what it shows.

import { h, show } from "../../lib/dom.js";
import { link } from "../../lib/router.js";
import { deviceIcon } from "../../state/devices.js";
import { chooseRoom, groupOf, headline, isPlaying, roomName, statusOf, tvSoundIn } from "../../state/players.js";
import { appIconPath, chooseTV, isSwitchedOn, remoteState, showing } from "../../state/remotes.js";
import { sleepTime } from "../../state/sleep.js";
import { icon } from "../../ui/icons.js";
import { caption, picture } from "../../ui/parts.js";
import { hereDevice } from "../playing/here.js";
import { cover, glow, hasMedia, playButton, skipButton, volumeControl } from "../playing/transport.js";
import { powerButton } from "../remote/power.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Device } from "../../state/devices.js" */

/** @param {() => Device} device */
export function roomCard(device) {
  const { id } = device();
  const isTV = () => device().roles.includes("remote");
  // A TV counts as a player only while it plays something of ours.
  const face = () => {
    if (tvSoundIn(id)) return "playing";
    if (isTV() && !(statusOf(id)?.queueLength && statusOf(id)?.state !== "stopped")) return "tv";
    return hasMedia(id) ? "playing" : "quiet";
  };
  const attributes = { "aria-label": () => device().name, "data-face": face, "data-away": () => !device().online };
  const faces = { tv, playing, quiet };
  return h(
    "article.room-card",
    attributes,
    show(face, (name) => faces[name](device)),
  );
}

/**
 * @param {() => Device} device
 * @param {"playing" | "remote"} page
 * @param {...Child} content
 */
function opener(device, page, ...content) {
  const onclick = () => (page === "remote" ? chooseTV : chooseRoom)(device().id);
  return h("a.room-link", { href: link(page), onclick }, content);
}

/** @param {() => Device} device */
function roomIcon(device) {
  return show(() => (device().id === hereDevice() ? "phone" : deviceIcon(device())), icon);
}

/** @param {() => Device} device */
function playing(device) {
  const { id } = device();
  const everyone = () =>
    groupOf(id)
      ?.members.map((member) => member.name)
      .join(" + ") ?? roomName(id);
  const flames = h("span.flames", { "data-on": () => isPlaying(id) }, h("i"), h("i"), h("i"));
  const moon = h("span.sleeps", { hidden: () => !sleepTime(id) }, icon("moon"), () => sleepTime(id));
  const words = h(
    "span.caption",
    {},
    h("span.room", {}, flames, h("span.title", {}, everyone), moon),
    h("span.title.song", {}, () => headline(id).title),
    h("span.detail", {}, () => headline(id).detail),
  );
  return [
    glow(id),
    opener(device, "playing", cover(id), words),
    h("div.room-controls", {}, volumeControl(id), playButton(id, { primary: true }), skipButton(id, "next")),
  ];
}

/** @param {() => Device} device */
function quiet(device) {
  const { id } = device();
  const words = caption(
    () => roomName(id),
    () => headline(id).title,
  );
  return [opener(device, "playing", h("span.badge", {}, roomIcon(device)), words)];
}

/** @param {() => Device} device */
function tv(device) {
  const { id } = device();
  const isOn = () => isSwitchedOn(id);
  const app = show(
    () => isOn() && remoteState(id)?.app,
    (open) => open && picture(appIconPath(id, open)),
  );
  const words = caption(
    () => device().name,
    () => `${device().simulated ? "Simulated · " : ""}${showing(id)}`,
  );
  return [
    opener(device, "remote", h("span.badge", { "data-on": isOn }, roomIcon(device), app), words),
    powerButton(id, () => device().name),
  ];
}
