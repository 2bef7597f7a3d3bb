// The remote for a watch: twelve keys and nothing else.

import { h, show } from "../lib/dom.js";
import { can } from "../state/devices.js";
import { currentTV } from "../state/remotes.js";
import { note } from "../ui/parts.js";
import { start } from "../views/pairing.js";
import { Keys, keyButton } from "../views/remote/keys.js";
import { powerButton } from "../views/remote/power.js";
import { tvPicker } from "../views/remote/tv-picker.js";

const LAYOUT = /** @type {const} */ ([
  ["back", "up", "home"],
  ["left", "select", "right"],
  ["play", "down", "mute"],
  ["volume-down", "power", "volume-up"],
]);

/** @param {string} device */
function keypad(device) {
  const keys = new Keys(device);
  const power = powerButton(device, undefined, {
    class: "key",
    disabled: () => !can(device, "power"),
  });
  const buttons = show(
    () => can(device, "keys"),
    (hasKeys) => LAYOUT.flat().map((name) => (name === "power" ? power : hasKeys && keyButton(keys, name))),
  );
  return [h("h1", {}, tvPicker()), h("div.keypad", {}, buttons)];
}

start(() =>
  h(
    "main.mini",
    {},
    show(
      () => currentTV()?.id,
      (device) => (device ? keypad(device) : note("No TV has been found. Switch it on, or add it in Settings.")),
    ),
  ),
);
