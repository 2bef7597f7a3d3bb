// Show on TV: a screen that is sent each photo that the viewer turns to.

import { h } from "../../lib/dom.js";
import { coalesced } from "../../lib/live.js";
import { derived, effect, Signal } from "../../lib/signals.js";
import { chooseRoom, command, isPlaying, roomName, statusOf } from "../../state/players.js";
import { acting } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { attempt, toast } from "../../ui/toast.js";
import { selectionOf } from "../library/entries.js";
import { pickRoom } from "../playing/rooms.js";
import { undoable } from "../playing/undo.js";

/** @import { Entry } from "../library/entries.js" */

/** @type {{room: string, uri: string?} | undefined} What was last sent, by any viewer of this page's life. */
let sent;

/** The screen that still shows that. A viewer that is opened on another photo takes it along. */
function screenLeftOn() {
  const status = sent && statusOf(sent.room);
  return status?.uri === sent?.uri && status?.state !== "stopped" ? sent?.room : undefined;
}

/**
 * In a run of quick swipes the screen skips to the last.
 * @param {() => Entry | undefined} current
 */
export function tvButton(current) {
  const tv = new Signal(screenLeftOn());
  const send = coalesced(async () => {
    const [room, photo] = [tv.value, current()];
    if (!room || photo?.kind !== "image") return;
    const hasWorked = await attempt(async () => {
      const { status, offer } = await undoable(room, () => command(room, "play", selectionOf(photo)));
      sent = { room, uri: status.uri };
      if (offer) toast(`Showing on ${roomName(room)}`, { offer: { ...offer, run: () => leave(offer.run) } });
    });
    if (!hasWorked) tv.value = undefined;
  });
  effect(() => tv.value && current() && send());

  // Somebody else may start something on it.
  const showing = derived(() => (tv.value && isPlaying(tv.value) ? statusOf(tv.value)?.kind : undefined));
  let hasShownPhoto = false;
  effect(() => {
    const kind = showing();
    if (kind === "image") hasShownPhoto = true;
    else if (kind && hasShownPhoto) tv.value = undefined;
  });

  /** @param {() => unknown} lastWord It goes to the screen after any photo that is on its way. */
  const leave = async (lastWord) => {
    tv.value = undefined;
    await send();
    return lastWord();
  };
  /** @param {string} room */
  const follow = (room) => {
    hasShownPhoto = false;
    chooseRoom(room);
    tv.value = room;
  };
  const press = () => {
    const room = tv.value;
    return room ? leave(() => command(room, "stop")) : pickRoom("Show on", follow, { kinds: ["image"] });
  };
  const label = () => (tv.value ? `On ${roomName(tv.value)}` : "Show on TV");
  const attributes = { onclick: acting(press), "aria-pressed": () => tv.value !== undefined };
  return h("button.button", attributes, icon("tv"), h("span.title", {}, label));
}
