// The moment before the next episode follows, in which it can be cancelled.

import { each, h } from "../../lib/dom.js";
import { devicesThatCan } from "../../state/devices.js";
import { command, positionOf, roomName, statusOf } from "../../state/players.js";
import { sleepsAtTheEnd } from "../../state/sleep.js";
import { button } from "../../ui/controls.js";
import { caption } from "../../ui/parts.js";
import { toast } from "../../ui/toast.js";
import { undoable } from "./undo.js";

const NOTICE_SECONDS = 30;

/** @param {string} id */
const secondsLeft = (id) => Math.ceil((statusOf(id)?.duration ?? 0) - positionOf(id));

/**
 * The places in a room's queue that come after the current one.
 * @param {string} id
 */
function laterPlaces(id) {
  const [current, length] = [statusOf(id)?.queueIndex ?? 0, statusOf(id)?.queueLength ?? 0];
  return Array.from({ length: Math.max(0, length - current - 1) }, (_, offset) => current + 1 + offset);
}

/** @param {{id: string}} room */
function isEnding({ id }) {
  const status = statusOf(id);
  if (status?.kind !== "video" || status.next?.kind !== "video" || !status.duration || status.shuffle) return false;
  return (
    status.state === "playing" && !sleepsAtTheEnd(id) && secondsLeft(id) <= NOTICE_SECONDS && laterPlaces(id).length > 0
  );
}

/**
 * Lets this episode play to its end, and then stop.
 * @param {string} id
 */
async function cancel(id) {
  const removal = { indexes: laterPlaces(id), version: statusOf(id)?.queueVersion };
  const { offer } = await undoable(id, () => command(id, "queue/remove", removal));
  toast(`Nothing follows on ${roomName(id)}`, { offer });
}

export function nextEpisodeBars() {
  return each(
    h("div"),
    () => devicesThatCan("play").filter(isEnding),
    (room) => {
      const { id } = room();
      const when = () => `Next in ${secondsLeft(id)} s on ${roomName(id)}`;
      return h(
        "section.next-episode",
        { "aria-label": () => `Next on ${roomName(id)}` },
        caption(() => statusOf(id)?.next?.title, when),
        button("Cancel", () => cancel(id)),
        button("Play now", () => command(id, "next"), { primary: true }),
      );
    },
  );
}
