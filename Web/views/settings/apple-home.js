// Which TVs and rooms are in Apple Home, and the codes that add them.

import { api, path } from "../../lib/api.js";
import { h, show } from "../../lib/dom.js";
import { Live } from "../../lib/live.js";
import { devicesAs } from "../../state/devices.js";
import { note } from "../../ui/parts.js";
import { qrCode } from "../../ui/qr-code.js";
import { ask } from "../../ui/sheet.js";
import { nothingFound } from "./devices.js";
import { deviceSwitches, settingsHeader, steps } from "./iphone.js";

/** @import { Named } from "./iphone.js" */

/** @typedef {{device: string, name: string, code: string, qr: string[], paired: boolean, problem?: string}} Accessory */

/**
 * @param {Named} device
 * @param {boolean} isOn
 * @param {Accessory | undefined} accessory
 */
function set({ id, name }, isOn, accessory) {
  const send = () => api(isOn ? "PUT" : "DELETE", path`/devices/${id}/homekit`);
  if (!accessory?.paired) return send();
  return ask({
    title: `Take ${name} out of Apple Home?`,
    note: "Its pairings are forgotten, so its scenes and automations stop working. To come back, it must be removed in the Home app and added again.",
    verb: "Switch off",
    run: send,
  });
}

/** @param {Accessory} accessory */
function setupCode({ name, code, qr }) {
  const codes = h("div.invitation", {}, qrCode(qr, `QR code for ${name}`), h("output.code", {}, code));
  const advice = steps(
    "In the Home app, tap *+*, then *Add Accessory*.",
    "Scan this. On the phone that shows it, tap *More options*, choose the device and type the code.",
    "iOS warns that it is uncertified. Tap *Add Anyway*.",
  );
  return h("div.setup-code", {}, codes, advice);
}

export function appleHomePage() {
  /** @type {Live<Accessory[]>} */
  const accessories = new Live("/homekit", ["homekit"]);
  const list = deviceSwitches({
    entries: accessories,
    offered: () => devicesAs("remote", "player"),
    set,
    describe: ({ paired }) => (paired ? "Paired with Apple Home" : "Ready to be added"),
    more: (accessory) => show(accessory, (now) => now && !now.paired && setupCode(now)),
    empty: () => nothingFound("tv", "No TVs or rooms yet", "Switch on a TV or a speaker."),
  });
  const about =
    "Add a TV or a room to the Home app, for Siri, scenes and automations. A TV also gets the remote in Control Centre.";
  return [...settingsHeader("Apple Home"), h("div.section", {}, note(about), list)];
}
