// Offers to bring back what a change took from a queue.

import { command, roomName, statusOf } from "../../state/players.js";
import { toast } from "../../ui/toast.js";

/** @import { Status } from "../../state/players.js" */
/** @import { Offer } from "../../ui/toast.js" */

/**
 * @param {string} id
 * @param {number} step The one that the user was shown.
 */
export async function undo(id, step) {
  await command(id, "queue/undo", { step });
  toast(`Undone on ${roomName(id)}`);
}

/** The last offer. The second half of a double tap takes nothing away, and its toast must not hide the first's offer. */
let offered = { step: 0, at: 0 };
const DOUBLE_TAP = 2000;

/**
 * Makes a change to a room's queue.
 * @param {string} id
 * @param {() => Promise<Status>} change
 * @returns {Promise<{status: Status, offer?: Offer}>} With an offer for a toast, if the change took something away.
 */
export async function undoable(id, change) {
  const [before, askedAt] = [statusOf(id)?.undo?.step ?? 0, Date.now()];
  const status = await change();
  const step = status.undo?.step ?? 0;
  if (step > before) offered = { step, at: Date.now() };
  const isOffered = step === offered.step && askedAt - offered.at < DOUBLE_TAP;
  return { status, offer: isOffered ? { label: "Undo", run: () => undo(id, step) } : undefined };
}
