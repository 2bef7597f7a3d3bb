// A TV's sound in this browser. It goes on when the user leaves the remote for another page.

import { listen } from "../../lib/listen.js";
import { Signal } from "../../lib/signals.js";
import { toast } from "../../ui/toast.js";

/** @type {Signal<{device: string, stop: () => void} | undefined>} */
const listening = new Signal(undefined);
let isStarting = false;

/** @param {string} device */
export const isListeningHere = (device) => listening.value?.device === device;

export const stopListeningHere = () => listening.value?.stop();

/**
 * Call it straight from a tap. It does nothing while an earlier call is under way.
 * @param {string} device
 */
export async function listenHere(device) {
  if (isStarting) return;
  stopListeningHere();
  isStarting = true;
  const { stop, ended } = await listen(device).finally(() => {
    isStarting = false;
  });
  const mine = { device, stop };
  listening.value = mine;
  ended.then((problem) => {
    if (listening.value === mine) listening.value = undefined;
    if (problem) toast(problem, { isError: true });
  });
}
