// The row of a TV's apps and inputs, the most recently used first.

import { api, path } from "../../lib/api.js";
import { each, h } from "../../lib/dom.js";
import { Live } from "../../lib/live.js";
import { derived, effect } from "../../lib/signals.js";
import { appIconPath, remoteState } from "../../state/remotes.js";
import { acting } from "../../ui/controls.js";
import { picture } from "../../ui/parts.js";

/** @import { App } from "../../state/remotes.js" */

/** What a wheel that counts in lines moves for each. */
const LINE = 32;

/** @param {string} device */
export function appRow(device) {
  /** @type {Live<App[]>} */
  const apps = new Live(path`/devices/${device}/apps`);
  const power = derived(() => remoteState(device)?.power);
  // Not after each launch: the row would reorder itself under the finger.
  effect(() => power() === "on" && apps.reload());

  /** @param {WheelEvent} event */
  const onwheel = (event) => {
    if (event.ctrlKey || Math.abs(event.deltaY) <= Math.abs(event.deltaX)) return;
    event.preventDefault();
    strip.scrollLeft += event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE);
  };
  const strip = h("div.apps", { role: "group", "aria-label": "Apps and inputs", onwheel });
  return each(
    strip,
    () => apps.value ?? [],
    (app) => {
      const attributes = {
        "aria-current": () => remoteState(device)?.app?.id === app().id,
        onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
        onclick: acting(() => api("POST", path`/devices/${device}/launch`, { app: app().id })),
      };
      const tile = h("span.app-icon", {}, picture(appIconPath(device, app())));
      return h(
        "button.app",
        attributes,
        tile,
        h("span.title", {}, () => app().name),
      );
    },
  );
}
