// The headphones key and its menu: where a TV's sound plays, and the lip sync.

import { api, path } from "../../lib/api.js";
import { each, h, show } from "../../lib/dom.js";
import { can, deviceIcon, devicesThatCan } from "../../state/devices.js";
import { listeningTo, roomsHearing, setListening } from "../../state/listening.js";
import { headline, isPlaying, roomName } from "../../state/players.js";
import { button, iconButton, slider, toggle } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { note, notice, row } from "../../ui/parts.js";
import { closeSheet, sheet } from "../../ui/sheet.js";
import { toast } from "../../ui/toast.js";
import { hereDevice } from "../playing/here.js";
import { isListeningHere, listenHere, stopListeningHere } from "./listen-here.js";

/** @import { Device } from "../../state/devices.js" */

/**
 * How many of the menu's switches are on.
 * @param {string} tv
 */
const countOn = (tv) => Number(isListeningHere(tv)) + roomsHearing(tv).length;

/**
 * The players that can take a TV's sound. This tab is left out, since it has a quicker way.
 * @param {string} tv
 */
function roomsFor(tv) {
  const isOn = (/** @type {string} */ id) => roomsHearing(tv).some((room) => room.id === id);
  return devicesThatCan("live", "audio").filter(
    ({ id, online }) => isOn(id) || (online && id !== tv && id !== hereDevice()),
  );
}

/** @param {string} tv */
export function headphonesKey(tv) {
  const press = async () => {
    if (isListeningHere(tv) || roomsFor(tv).length > 0) return headphonesMenu(tv);
    // This browser is the only choice, so there is nothing to ask.
    await listenHere(tv);
    if (!isListeningHere(tv)) return;
    toast("The TV's sound now plays here", { hint: "Press the headphones again for lip sync, or to stop." });
  };
  return iconButton("headphones", "Headphones", press, {
    class: "key",
    "aria-pressed": () => countOn(tv) > 0,
    hidden: () => !can(tv, "listen") && !isListeningHere(tv),
  });
}

/** @param {string} tv */
export function headphonesMenu(tv) {
  return sheet("Headphones", () => {
    const rooms = each(
      h("div"),
      () => roomsFor(tv),
      (room) => roomRow(tv, room),
    );
    const places = h(
      "div.choices.listen-on",
      { role: "group", "aria-label": "Listen on" },
      h("h3", {}, "Listen on"),
      hereRow(tv),
      rooms,
    );
    const listeners = () => listeningTo(tv)?.listeners ?? 0;
    return h(
      "div.form",
      {},
      places,
      notice(() => listeningTo(tv)?.problem),
      h("p.note", { hidden: () => listeners() <= countOn(tv) }, () => `Listening now: ${listeners()}`),
      lipSync(tv),
      note("Raise it if the sound comes after the picture, as it does with Bluetooth."),
      stopButton(tv),
    );
  });
}

/** @param {string} tv */
function hereRow(tv) {
  const set = (/** @type {boolean} */ isOn) => (isOn ? listenHere(tv) : stopListeningHere());
  const controls = toggle("This device", () => isListeningHere(tv), set);
  return row({ lead: icon("phone"), title: "This device", controls });
}

/**
 * @param {string} tv
 * @param {() => Device} player
 */
function roomRow(tv, player) {
  const { id } = player();
  const name = () => roomName(id);
  const heard = () => roomsHearing(tv).find((room) => room.id === id);
  const detail = () => {
    const room = heard();
    // What the TV's sound would interrupt.
    if (!room) return isPlaying(id) && headline(id).title;
    return room.latency === undefined ? "Measuring the delay…" : `Delay: ${room.latency.toLocaleString("en")} ms`;
  };
  const controls = toggle(
    name,
    () => heard() !== undefined,
    (isOn) => setListening(tv, id, isOn),
  );
  return h(
    "div",
    {},
    row({ lead: icon(deviceIcon(player())), title: name, detail, controls }),
    notice(() => heard()?.warning),
  );
}

/** @param {string} tv */
function lipSync(tv) {
  const describe = (/** @type {number} */ offset) => `${offset > 0 ? "+" : ""}${offset} ms`;
  const { input, shown } = slider({
    label: "Lip sync",
    min: -1000,
    max: () => 1000,
    step: 10,
    value: () => listeningTo(tv)?.offset ?? 0,
    set: (offset) => api("PUT", path`/devices/${tv}/listening`, { offset }),
    describe,
  });
  return h("label", {}, () => `Lip sync: ${describe(shown())}`, input);
}

/**
 * Switches off all that is on in the menu.
 * @param {string} tv
 */
function stopButton(tv) {
  const stop = async () => {
    if (isListeningHere(tv)) stopListeningHere();
    const rooms = roomsHearing(tv);
    await closeSheet();
    await Promise.all(rooms.map(({ id }) => setListening(tv, id, false)));
  };
  return show(
    () => Math.min(countOn(tv), 2),
    (count) => count > 0 && button(count > 1 ? "Stop all" : "Stop listening", stop, { primary: true }),
  );
}
