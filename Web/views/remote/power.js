// The button that switches a TV on and off.

import { can } from "../../state/devices.js";
import { isSwitchedOn, togglePower } from "../../state/remotes.js";
import { iconButton } from "../../ui/controls.js";

/**
 * @param {string} id
 * @param {() => string} [name] For a page with several TVs.
 * @param {Parameters<typeof iconButton>[3]} [attributes] In place of the usual ones.
 */
export function powerButton(id, name, attributes) {
  const isOn = () => isSwitchedOn(id);
  const label = () => ["Switch", name?.(), isOn() ? "off" : "on"].filter(Boolean).join(" ");
  const usual = { class: "round power", "data-on": isOn, hidden: () => !can(id, "power") };
  return iconButton("power", label, () => togglePower(id), attributes ?? usual);
}
