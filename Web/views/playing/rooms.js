// Choosing a room, starting something in it, and moving what it plays.

import { api, path } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { can, deviceIcon, devicesAs, devicesThatCan } from "../../state/devices.js";
import {
  canBeGrouped,
  chooseRoom,
  command,
  currentRoom,
  headline,
  isGrouped,
  matesOf,
  roomIsGuess,
  roomName,
  statusOf,
} from "../../state/players.js";
import { iconButton } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { menu } from "../../ui/sheet.js";
import { toast } from "../../ui/toast.js";
import { hereDevice, playHere } from "./here.js";
import { slideSeconds } from "./slides.js";
import { shortfall, suits } from "./suitability.js";
import { undoable } from "./undo.js";

/** @import { Kind } from "./suitability.js" */

/**
 * Asks for a room. This browser is one of them.
 * @param {string} title
 * @param {(id: string) => unknown} use
 * @param {{except?: string[], marked?: string, kinds?: Kind[]}} [options] `kinds` are those of what is to play.
 */
export function pickRoom(title, use, { except = [], marked, kinds = [] } = {}) {
  const rooms = devicesAs("player").filter(
    ({ id, online }) => !except.includes(id) && (online || id === marked) && suits(id, kinds),
  );
  return menu(title, [
    ...rooms.map((room) => ({
      label: roomName(room.id),
      detail: shortfall(room.id, kinds) ?? headline(room.id).title,
      icon: room.id === hereDevice() ? /** @type {const} */ ("phone") : deviceIcon(room),
      isChosen: room.id === marked,
      run: () => use(room.id),
    })),
    !hereDevice() && {
      label: "Play here",
      detail: "Make this browser a player",
      icon: "phone",
      run: async () => use(await playHere()),
    },
  ]);
}

/** The name of the room being controlled, which opens a list of the others. */
export function roomPicker() {
  const name = () => roomName(currentRoom()?.id ?? "") || "Choose a room";
  const onclick = () => pickRoom("Choose a room", chooseRoom, { marked: currentRoom()?.id });
  const attributes = { "aria-haspopup": "dialog", "aria-label": () => `Room: ${name()}`, onclick };
  return h("button.picker.room-picker", attributes, icon("speaker"), h("span.title", {}, name), icon("down"));
}

/** @typedef {{when?: "replace" | "now" | "next" | "last"} & Record<string, unknown>} Selection As the play route takes it. */

/**
 * Plays or queues something in a room, which then is the one being controlled.
 * @param {string} id
 * @param {Selection} selection
 * @param {Kind[]} kinds Of the selection, as far as they are known.
 */
async function playIn(id, selection, kinds) {
  chooseRoom(id);
  const { offer } = await undoable(id, () => command(id, "play", { ...selection, slideSeconds: slideSeconds.value }));
  const verb = { next: "Plays next", last: "Queued", now: "Playing", replace: "Playing" }[selection.when ?? "now"];
  toast(`${verb} on ${roomName(id)}`, { hint: shortfall(id, kinds), offer });
}

/**
 * The same in a room that the user is asked for.
 * @param {Selection} selection
 * @param {Kind[]} [kinds]
 */
export function playOn(selection, kinds = []) {
  return pickRoom("Play on", (id) => playIn(id, selection, kinds), { kinds });
}

/**
 * The same in the room being controlled, asking for one if that is away, cannot play it or was never chosen.
 * @param {Selection} selection
 * @param {Kind[]} [kinds]
 */
export function play(selection, kinds = []) {
  const room = currentRoom();
  const isSettled = room?.online && !roomIsGuess() && suits(room.id, kinds);
  return isSettled ? playIn(room.id, selection, kinds) : playOn(selection, kinds);
}

/**
 * The same for a film or a book: in the first of some rooms that is there and can play it whole. With none, a film goes
 * to the only screen, if there is just one.
 * @param {(string | undefined)[]} wished
 * @param {Selection} selection
 * @param {"audio" | "video"} kind
 */
export function playPreferably(wished, selection, kind) {
  const able = devicesThatCan(kind).flatMap(({ id, online }) => (online ? id : []));
  const room = wished.find((id) => id && able.includes(id)) ?? (able.length === 1 ? able[0] : undefined);
  return room ? playIn(room, selection, [kind]) : play(selection, [kind]);
}

/** The room being controlled, unless that is only a guess. */
export const roomInUse = () => (roomIsGuess() ? undefined : currentRoom()?.id);

/** @param {string} from */
export function moveElsewhere(from) {
  /** @param {string} to */
  const move = async (to) => {
    const { offer } = await undoable(to, () => command(from, "move", { to }));
    chooseRoom(to);
    if (offer) toast(`The queue of ${roomName(to)} is replaced`, { offer });
  };
  return pickRoom("Move to", move, { except: matesOf(from), kinds: [statusOf(from)?.kind] });
}

/**
 * Opens the list of rooms with their ticks.
 * @param {string} id
 */
export function groupButton(id) {
  const open = async () => (await import("./grouping.js")).groupRooms(id);
  return iconButton("group", "Group rooms", open, {
    "aria-haspopup": "dialog",
    "data-on": () => isGrouped(id),
    hidden: () => !canBeGrouped(id),
  });
}

/**
 * Everything else that can be done with a room.
 * @param {string} id
 */
export async function roomMenu(id) {
  /** @type {{names: string[], current?: string, standby: boolean} | undefined} */
  let sources;
  // A player that does not answer still gets the rest of its menu.
  if (can(id, "sources")) sources = await api("GET", path`/devices/${id}/source`).catch(() => undefined);
  const chooseSource = () =>
    menu(
      "Source",
      (sources?.names ?? []).map((name) => ({
        label: name,
        icon: "input",
        isChosen: name === sources?.current,
        run: () => command(id, "source", { name }),
      })),
    );
  // A player that keeps its own queue has no such setting.
  const gapless = can(id, "gapless") ? statusOf(id)?.gapless : undefined;
  return menu(roomName(id), [
    { label: "Stop", icon: "stop", run: () => command(id, "stop") },
    typeof gapless === "boolean" && {
      label: "Gapless",
      detail: "Switch off if tracks get cut short",
      icon: "queue",
      isChosen: gapless,
      run: () => command(id, "mode", { gapless: !gapless }),
    },
    sources && { label: "Source", detail: sources.current, icon: "input", run: chooseSource },
    sources && {
      label: sources.standby ? "Wake" : "Standby",
      icon: "power",
      run: () => command(id, "source", { standby: !sources.standby }),
    },
  ]);
}
