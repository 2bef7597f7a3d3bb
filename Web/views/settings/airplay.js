// Which rooms are AirPlay speakers, and their passwords.

import { api, path } from "../../lib/api.js";
import { h, when } from "../../lib/dom.js";
import { Live } from "../../lib/live.js";
import { devicesThatCan } from "../../state/devices.js";
import { button } from "../../ui/controls.js";
import { note } from "../../ui/parts.js";
import { ask, menu } from "../../ui/sheet.js";
import { nothingFound } from "./devices.js";
import { deviceSwitches, settingsHeader } from "./iphone.js";

/** @typedef {{device: string, name: string, hasPassword: boolean, problem?: string}} Receiver */

/** @param {Receiver} receiver */
function editPassword({ device, name, hasPassword }) {
  /** @param {string} password An empty one removes it. */
  const save = (password) => api("PUT", path`/devices/${device}/airplay`, { password });
  const title = `Password for ${name}`;
  const type = () =>
    ask({
      title,
      note: "A phone asks for it before it plays to this room.",
      fields: [{ label: "Password", isLiteral: true }],
      verb: "Save",
      run: (password) => {
        if (!password) throw new Error("A password needs more than spaces.");
        return save(password);
      },
    });
  if (!hasPassword) return type();
  return menu(title, [
    { label: "Change", icon: "edit", run: type },
    { label: "Remove", icon: "trash", run: () => save("") },
  ]);
}

/**
 * It is one button whether or not there is a password, so that the focus comes back to it from the sheet.
 * @param {() => Receiver | undefined} receiver
 */
function passwordButton(receiver) {
  const label = () => (receiver()?.hasPassword ? "Edit the password" : "Set a password");
  const edit = () => {
    const now = receiver();
    return now && editPassword(now);
  };
  return when(
    () => receiver() !== undefined,
    () => h("div.actions", {}, button(label, edit, { icon: "lock" })),
  );
}

export function airPlayPage() {
  /** @type {Live<Receiver[]>} */
  const receivers = new Live("/airplay", ["airplay", "device", "device-removed"]);
  const rooms = deviceSwitches({
    entries: receivers,
    offered: () => devicesThatCan("live", "audio").filter(({ roles }) => roles.includes("player")),
    set: ({ id }, isOn) => api(isOn ? "PUT" : "DELETE", path`/devices/${id}/airplay`),
    describe: ({ hasPassword }) => (hasPassword ? "On, with a password" : "On, for anyone on this network"),
    more: passwordButton,
    empty: () => nothingFound("speaker", "No rooms yet", "Switch on a TV or a speaker."),
  });
  const about = "Make a room a speaker for any app on an iPhone, iPad or Mac. This is AirPlay 1, for sound only.";
  return [...settingsHeader("AirPlay"), h("div.section", {}, note(about), rooms)];
}
