// The remote. It fills the page and never scrolls.

import { h, show, when } from "../../lib/dom.js";
import { clock, dotted } from "../../lib/format.js";
import { can, deviceWith } from "../../state/devices.js";
import { currentTV, isSwitchedOn, remoteState, showing } from "../../state/remotes.js";
import { iconButton } from "../../ui/controls.js";
import { notice, pageHeader } from "../../ui/parts.js";
import { nothingFound } from "../settings/devices.js";
import { appRow } from "./apps.js";
import { hasMoreKeys, moreKeys } from "./extras.js";
import { headphonesKey } from "./headphones.js";
import { Keys, keyButton } from "./keys.js";
import { pad } from "./pad.js";
import { powerButton } from "./power.js";
import { useShortcuts } from "./shortcuts.js";
import { tvPicker } from "./tv-picker.js";
import { typeOnTV } from "./typing.js";

export function remotePage() {
  const advice = "Switch on your TV, and check that it is on the same network as the hub.";
  return show(
    () => currentTV()?.id,
    (device) => (device ? remote(device) : [pageHeader("Remote"), nothingFound("tv", "No TV yet", advice)]),
  );
}

/** @param {string} device */
function remote(device) {
  const keys = new Keys(device);
  const state = () => remoteState(device);
  useShortcuts(keys, () => typeOnTV(keys));

  const summary = () => {
    const { playback, muted, volume } = (isSwitchedOn(device) && state()) || {};
    const paused =
      playback?.state === "paused" && `Paused${playback.position ? ` at ${clock(playback.position)}` : ""}`;
    return dotted(showing(device), paused, muted ? "Muted" : volume !== undefined && `Volume ${volume}`);
  };
  const remedy = () => (can(device, "power") ? "Press the power button to wake it." : "Switch it on.");
  const problem = () => (deviceWith(device)?.online ? state()?.problem : `This TV is away. ${remedy()}`);
  const header = h(
    "header.page-header",
    {},
    h("div.caption", {}, h("h1", {}, tvPicker()), h("p.detail", { role: "status" }, summary)),
    h(
      "div.actions",
      {},
      iconButton("more", "More keys", () => moreKeys(keys), { hidden: () => !hasMoreKeys(device) }),
      powerButton(device),
    ),
  );

  const type = iconButton("keyboard", "Type on the TV", () => typeOnTV(keys), {
    class: "key",
    "data-on": () => Boolean(state()?.textField),
    hidden: () => !can(device, "text"),
  });
  const listen = headphonesKey(device);
  /** @param {...Parameters<typeof keyButton>[1]} names */
  const group = (...names) => names.map((name) => keyButton(keys, name));
  /** @param {...Parameters<typeof keyButton>[1]} names */
  const rocker = (...names) => h("div.rocker", {}, group(...names));
  /** @param {boolean} hasKeys */
  const handset = (hasKeys) =>
    hasKeys
      ? [
          h("div.key-row", {}, group("back", "home", "info"), type),
          h("div.pad-space", {}, pad(keys)),
          h("div.key-row", {}, group("replay"), rocker("rewind", "play", "forward")),
          h("div.key-row", {}, listen, rocker("volume-down", "mute", "volume-up")),
        ]
      : h("div.key-row", {}, type, listen);
  return h(
    "div.remote",
    {},
    header,
    notice(problem),
    when(
      () => can(device, "apps"),
      () => appRow(device),
    ),
    h(
      "div.handset",
      {},
      show(() => can(device, "keys"), handset),
    ),
  );
}
