// Private listening. It goes on when the user leaves the remote for another page.

import { api, path } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { listen } from "../../lib/listen.js";
import { Live } from "../../lib/live.js";
import { Signal } from "../../lib/signals.js";
import { button, slider } from "../../ui/controls.js";
import { note } from "../../ui/parts.js";
import { closeSheet, sheet } from "../../ui/sheet.js";
import { toast } from "../../ui/toast.js";

/** @type {Signal<{device: string, stop: () => void} | undefined>} */
const listening = new Signal(undefined);
let isStarting = false;

/** @param {string} device */
export const isListeningTo = (device) => listening.value?.device === device;

/**
 * Starts listening, or shows the controls if that has begun.
 * @param {string} device
 */
export async function headphones(device) {
  if (isListeningTo(device)) return sheet("Headphones", () => controls(device));
  if (isStarting) return;
  listening.value?.stop();
  isStarting = true;
  const { stop, ended } = await listen(device).finally(() => {
    isStarting = false;
  });
  const mine = { device, stop };
  listening.value = mine;
  toast("The TV's sound now plays here", { hint: "Press the headphones again for lip sync, or to stop." });
  ended.then((problem) => {
    if (listening.value === mine) listening.value = undefined;
    if (problem) toast(problem, { isError: true });
  });
}

/** @param {string} device */
function controls(device) {
  const route = path`/devices/${device}/listening`;
  /** @type {Live<{listeners: number, offset: number}>} */
  const status = new Live(route, ["listening"]);
  const describe = (/** @type {number} */ offset) => `${offset > 0 ? "+" : ""}${offset} ms`;
  const { input, shown } = slider({
    label: "Lip sync",
    min: -1000,
    max: () => 1000,
    step: 10,
    value: () => status.value?.offset ?? 0,
    set: (offset) => api("PUT", route, { offset }),
    describe,
  });
  const stop = () => {
    listening.value?.stop();
    return closeSheet();
  };
  return h(
    "div.form",
    {},
    h("p.note", {}, () => status.value && `Listening now: ${status.value.listeners}`),
    h("label", {}, () => `Lip sync: ${describe(shown())}`, input),
    note("Raise it if the sound comes after the picture, as it does with Bluetooth."),
    button("Stop listening", stop, { primary: true }),
  );
}
