// What the pages for AirPlay, Apple Home and Shortcuts have in common.

import { each, h, show, when } from "../../lib/dom.js";
import { link } from "../../lib/router.js";
import { derived } from "../../lib/signals.js";
import { deviceIcon, deviceWith, isLasting } from "../../state/devices.js";
import { toggle } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { loaded } from "../../ui/listing.js";
import { breadcrumbs, notice, pageHeader, row } from "../../ui/parts.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Live } from "../../lib/live.js" */
/** @import { Device } from "../../state/devices.js" */

/** @typedef {{id: string, name: string}} Named */

/** @param {string} title */
export const settingsHeader = (title) => [
  breadcrumbs([{ title: "Settings", href: link("settings") }]),
  pageHeader(title),
];

/** @param {...string} texts What stands between asterisks is a name on the phone's screen. */
export function steps(...texts) {
  /** @param {string} text */
  const marked = (text) => text.split("*").map((part, index) => (index % 2 ? h("strong", {}, part) : part));
  const items = texts.map((text) => h("li", {}, marked(text)));
  return h("ol.instructions", {}, items);
}

/**
 * A switch for each device. One that is on keeps its switch even when it has left the list of devices.
 * @template {{device: string, name: string, problem?: string}} Entry
 * @param {object} options
 * @param {Live<Entry[]>} options.entries Those that are on.
 * @param {() => Device[]} options.offered
 * @param {(device: Named, isOn: boolean, entry: Entry | undefined) => unknown} options.set
 * @param {(entry: Entry) => string} options.describe
 * @param {(entry: () => Entry | undefined) => Child} options.more Goes below a row.
 * @param {() => Child} options.empty
 */
export function deviceSwitches({ entries, offered, set, describe, more, empty }) {
  const listed = derived(() => {
    const known = offered().filter(isLasting);
    const others = (entries.value ?? []).filter(({ device }) => !known.some(({ id }) => id === device));
    return [
      ...known.map(({ id, name }) => ({ id, name })),
      ...others.map(({ device, name }) => ({ id: device, name })),
    ];
  });

  /** @param {() => Named} device */
  const item = (device) => {
    const { id } = device();
    const name = () => device().name;
    const entry = derived(() => entries.value?.find((other) => other.device === id));
    const isOn = () => entry() !== undefined;
    const drawing = () => {
      const known = deviceWith(id);
      return known ? deviceIcon(known) : "alert";
    };
    const detail = () => {
      const now = entry();
      return now ? describe(now) : "Off";
    };
    const line = row({
      lead: h("span.badge", { "data-on": isOn }, show(drawing, icon)),
      title: name,
      detail,
      controls: toggle(name, isOn, (wanted) => set(device(), wanted, entry())),
    });
    return h(
      "div.switched",
      { role: "group", "aria-label": name },
      line,
      notice(() => entry()?.problem),
      more(entry),
    );
  };

  return loaded(entries, () => [
    each(h("div.card"), listed, item),
    when(
      () => listed().length === 0,
      () => empty(),
    ),
  ]);
}
