// Bedtime and morning: the alarms, and each room's sleep timer.

import { api, path } from "../../lib/api.js";
import { each, h, show, when } from "../../lib/dom.js";
import { capitalised, counted, dotted, span } from "../../lib/format.js";
import { Live } from "../../lib/live.js";
import { devicesAs } from "../../state/devices.js";
import { headline, now, roomName } from "../../state/players.js";
import { sleepTime } from "../../state/sleep.js";
import { acting, button, toggle } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { loaded } from "../../ui/listing.js";
import { badge, emptyState, notice, pageHeader, row, section } from "../../ui/parts.js";
import { sleepMenu } from "../playing/sleep.js";
import { alarmForm, DAYS } from "./form.js";

/** @import { Alarm } from "./form.js" */

const DAY = 86_400;

/** @param {string[]} days In the week's order. */
function inWords(days) {
  const names = {
    "": "Once",
    [DAYS.join()]: "Every day",
    [DAYS.slice(0, 5).join()]: "Weekdays",
    "sat,sun": "Weekends",
  };
  return names[days.join()] ?? days.map(capitalised).join(", ");
}

/** @param {() => Alarm} alarm */
function alarmCard(alarm) {
  const rings = () => {
    const { next } = alarm();
    if (!next) return "Off";
    const seconds = (Date.parse(next) - now.value) / 1000;
    return `Rings in ${seconds < 1.5 * DAY ? span(seconds) : counted(Math.round(seconds / DAY), "day")}`;
  };
  const volume = () => alarm().volume !== undefined && `volume ${alarm().volume}`;
  const open = h(
    "button.caption",
    { onclick: acting(() => alarmForm(alarm())) },
    h(
      "span.clock",
      {},
      () => `${alarm().time} `,
      h("span.detail", {}, () => alarm().zone),
    ),
    h("span.title", {}, () => dotted(inWords(alarm().days), alarm().deviceName)),
    h("span.detail", {}, () => dotted(alarm().sound?.title ?? "Built-in sound", volume())),
    h("span.detail", {}, rings),
  );
  const power = toggle(
    () => `Alarm at ${alarm().time}`,
    () => alarm().enabled,
    (enabled) => api("PUT", path`/alarms/${alarm().id}`, { enabled }),
  );
  return h(
    "li.card.alarm",
    { "data-on": () => alarm().enabled },
    open,
    power,
    notice(() => alarm().problem),
  );
}

function sleepTimers() {
  const rooms = () => devicesAs("player").filter(({ id, online }) => online || sleepTime(id));
  const list = each(h("div.card"), rooms, (room) => {
    const { id } = room();
    return row({
      lead: show(
        () => sleepTime(id) !== undefined,
        (isOn) => badge("moon", isOn),
      ),
      title: () => roomName(id),
      detail: () => (sleepTime(id) ? `Sleeps ${sleepTime(id)}` : headline(id).title),
      trail: icon("right"),
      action: () => sleepMenu(id),
    });
  });
  return h("div", { hidden: () => rooms().length === 0 }, section("Sleep timers", list));
}

export function alarmsPage() {
  /** @type {Live<Alarm[]>} */
  const alarms = new Live("/alarms", ["alarms", "device", "stations"]);
  const advice = "Wake to a station or a favourite, in any room. The hub must be running then.";
  return [
    pageHeader(
      "Alarms",
      button("New alarm", () => alarmForm(), { icon: "add" }),
    ),
    loaded(alarms, (all) => [
      each(h("ul.alarms", { "aria-label": "Alarms" }), all, alarmCard),
      when(
        () => all().length === 0,
        () => emptyState("alarm", "No alarms yet", advice),
      ),
    ]),
    sleepTimers(),
  ];
}
