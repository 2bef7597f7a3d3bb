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

/**
 * Makes a change to a room's queue.
 * @param {string} id
 * @param {() => Promise<Status>} change
 * @returns {Promise<{status: Status, offer?: Offer}>} With an offer for a toast, if the change took something away.
 */
export async function undoable(id, change) {
  const before = statusOf(id)?.undo?.step ?? 0;
  const status = await change();
  const step = status.undo?.step ?? 0;
  return { status, offer: step > before ? { label: "Undo", run: () => undo(id, step) } : undefined };
}
