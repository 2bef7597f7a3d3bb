// Choosing the one thing that a shortcut does.

import { path } from "../../lib/api.js";
import { h, show } from "../../lib/dom.js";
import { Live } from "../../lib/live.js";
import { derived, effect, Signal } from "../../lib/signals.js";
import { devicesAs, devicesThatCan, isLasting } from "../../state/devices.js";
import { favourites } from "../../state/picks.js";
import { button, select } from "../../ui/controls.js";
import { note, notice } from "../../ui/parts.js";

/** @import { Device } from "../../state/devices.js" */
/** @import { App } from "../../state/remotes.js" */

/** @typedef {{action?: string, device?: string, value?: string}} ShortcutAction */
/** @typedef {{value: string, label: string}} Option */
/** @typedef {{view: DocumentFragment, value: () => string | undefined}} Chooser */

/** @param {Record<string, string>} labels By value. */
const optionsOf = (labels) => Object.entries(labels).map(([value, label]) => ({ value, label }));

const ACTIONS = optionsOf({
  key: "Press a key",
  app: "Open an app",
  favourite: "Play a favourite",
  "pause-all": "Pause everywhere",
});

const KEYS = optionsOf({
  play: "Play or pause",
  "power-on": "Switch on, even from deep sleep",
  "power-off": "Switch off",
  power: "Switch on or off",
  mute: "Mute",
  "volume-up": "Volume up",
  "volume-down": "Volume down",
  home: "Home",
  back: "Back",
  select: "OK",
  up: "Up",
  down: "Down",
  left: "Left",
  right: "Right",
  replay: "Replay",
  rewind: "Rewind",
  forward: "Fast forward",
  info: "Options",
  "channel-up": "Channel up",
  "channel-down": "Channel down",
  "find-remote": "Find the remote",
});

/**
 * A labelled list. What is chosen stays so while the options change, for as long as it is among them.
 * @param {string} label
 * @param {() => Option[] | undefined} options Undefined while they are not known.
 * @param {string} [lack] What to say if there are none.
 * @returns {Chooser}
 */
function chooser(label, options, lack = "") {
  const wanted = new Signal("");
  const value = () => {
    const all = options() ?? [];
    return (all.find((option) => option.value === wanted.value) ?? all.at(0))?.value;
  };
  /** @param {string} chosen */
  const choose = (chosen) => {
    wanted.value = chosen;
  };
  const view = show(options, (all) => {
    if (!all) return;
    return all.length ? h("label", {}, label, select(label, all, value(), choose)) : note(lack);
  });
  return { view, value };
}

/**
 * The default one comes first, and the rest by name, so that none moves as it comes and goes.
 * @param {"TV" | "Room"} label
 * @param {() => Device[]} devices
 */
function deviceChooser(label, devices) {
  const options = () =>
    devices()
      .filter(isLasting)
      .sort((a, b) => Number(b.isDefault) - Number(a.isDefault) || a.name.localeCompare(b.name))
      .map(({ id, name }) => ({ value: id, label: name }));
  return chooser(label, options, "No device that can do this has been found yet.");
}

/** @param {() => string | undefined} device */
function appChooser(device) {
  /** @type {Signal<Live<App[]> | undefined>} */
  const apps = new Signal(undefined);
  const id = derived(device);
  effect(() => {
    const chosen = id();
    apps.value = chosen ? new Live(path`/devices/${chosen}/apps`) : undefined;
  });
  const options = () => apps.value?.value?.map(({ id, name }) => ({ value: id, label: name }));
  const { view, value } = chooser("App", options, "This TV lists no apps.");
  view.append(notice(() => apps.value?.error?.words));
  return { view, value };
}

/**
 * The lists that an action needs, by what each gives to it.
 * @param {string | undefined} action
 * @returns {{device?: Chooser, value?: Chooser}}
 */
function choosersFor(action) {
  if (action === "key") {
    return { device: deviceChooser("TV", () => devicesThatCan("keys")), value: chooser("Key", () => KEYS) };
  }
  if (action === "app") {
    const device = deviceChooser("TV", () => devicesThatCan("apps"));
    return { device, value: appChooser(device.value) };
  }
  if (action === "favourite") {
    const options = () => favourites.value?.map(({ id, title }) => ({ value: String(id), label: title }));
    const lack = "No favourites yet. Tap the star on an album, a film or whatever is playing.";
    return { device: deviceChooser("Room", () => devicesAs("player")), value: chooser("Favourite", options, lack) };
  }
  return {};
}

/** @param {(wish: ShortcutAction) => unknown} make */
export function shortcutForm(make) {
  const kind = chooser("Action", () => ACTIONS);
  const rest = show(kind.value, (action) => {
    const { device, value } = choosersFor(action);
    const send = () => make({ action, device: device?.value(), value: value?.value() });
    const isIncomplete = () => [device, value].some((list) => list && list.value() === undefined);
    const submit = button("Make the request", send, { primary: true });
    return [device?.view, value?.view, h("div.actions", { hidden: isIncomplete }, submit)];
  });
  return h("div.card.form", {}, kind.view, rest);
}
