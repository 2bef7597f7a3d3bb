// Setting or changing one alarm.

import { api, path } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { capitalised } from "../../lib/format.js";
import { Signal } from "../../lib/signals.js";
import { devicesAs, isLasting } from "../../state/devices.js";
import { favourites } from "../../state/picks.js";
import { currentRoom } from "../../state/players.js";
import { stations } from "../../state/stations.js";
import { button, select, slider } from "../../ui/controls.js";
import { note } from "../../ui/parts.js";
import { closeSheet, sheet, sheetForm } from "../../ui/sheet.js";

/**
 * @typedef {object} Alarm
 * @property {number} id
 * @property {string} time Such as `07:30`, on the hub's clock.
 * @property {string} zone
 * @property {string[]} days With none it rings once.
 * @property {string} device
 * @property {string} deviceName
 * @property {number} [volume]
 * @property {{title: string}} [sound] Without one, the built-in sound plays.
 * @property {boolean} enabled
 * @property {string} [next] In ISO 8601.
 * @property {string} [problem] What went wrong when it was last due.
 */

export const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/**
 * What an alarm can play. Each value is the JSON of a source, or empty to keep the present one.
 * @param {Alarm | undefined} alarm
 */
function sounds(alarm) {
  /** @type {(label: string, source: object) => {value: string, label: string}} */
  const option = (label, source) => ({ label, value: JSON.stringify(source) });
  const others = [
    ...(stations.value ?? []).map(({ id, name }) => option(name, { station: String(id) })),
    ...(favourites.value ?? [])
      .filter(({ station, kind }) => station === undefined && kind !== "image")
      .map(({ id, title }) => option(title, { favourite: String(id) })),
  ];
  return [
    ...(alarm?.sound ? [{ label: alarm.sound.title, value: "" }] : []),
    option("Built-in sound", {}),
    ...others.filter(({ label }) => label !== alarm?.sound?.title),
  ];
}

/** @param {Signal<string[]>} days */
function dayPicker(days) {
  /** @param {string} day */
  const key = (day) => {
    const isOn = () => days.value.includes(day);
    const onclick = () => {
      days.value = isOn() ? days.value.filter((other) => other !== day) : [...days.value, day];
    };
    return h("button.button", { onclick, "aria-pressed": isOn }, capitalised(day));
  };
  return h("div.days", { role: "group", "aria-label": "Days" }, DAYS.map(key));
}

/** @param {Alarm} [alarm] Left out for a new one. */
export function alarmForm(alarm) {
  const rooms = devicesAs("player")
    .filter(isLasting)
    .map(({ id, name }) => ({ value: id, label: name }));
  if (rooms.length === 0) throw new Error("An alarm needs a room, and none has been found yet.");
  return sheet(alarm ? "Change the alarm" : "New alarm", () => {
    const time = h("input.field.time", { type: "time", required: true, value: alarm?.time ?? "07:00" });
    const days = new Signal(alarm?.days ?? DAYS.slice(0, 5));
    const room = select("Room", rooms, alarm?.device ?? currentRoom()?.id);
    const sound = select("Sound", sounds(alarm));
    /** @type {Signal<number | undefined>} An alarm that has none keeps the room's, until the slider is moved. */
    const level = new Signal(alarm ? alarm.volume : 25);
    const volume = slider({
      label: "Volume",
      value: () => level.value ?? 0,
      set: async (wanted) => {
        level.value = wanted;
      },
    });
    const save = () => {
      const setting = { time: time.value, days: days.value, device: room.value, volume: level.value, enabled: true };
      const body = { ...setting, sound: sound.value ? JSON.parse(sound.value) : undefined };
      return alarm ? api("PUT", path`/alarms/${alarm.id}`, body) : api("POST", "/alarms", body);
    };
    const form = sheetForm(
      "Save",
      save,
      h("label", {}, "Time", time),
      dayPicker(days),
      h("p.note", { hidden: () => days.value.length > 0 }, "With no days, it rings once."),
      h("label", {}, "Room", room),
      h("label", {}, () => `Volume: ${level.value ?? "as the room has it"}`, volume.input),
      h("label", {}, "Sound", sound),
      note("It offers your stations and favourites. If one does not play, the built-in sound does."),
    );
    const remove = () => api("DELETE", path`/alarms/${alarm?.id ?? ""}`).then(closeSheet);
    if (alarm) form.append(button("Delete", remove, { icon: "trash" }));
    return form;
  });
}
