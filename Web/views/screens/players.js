// The players that show a screen which is sent to the hub.

import { each, h } from "../../lib/dom.js";
import { dotted } from "../../lib/format.js";
import { devicesThatCan, deviceWith } from "../../state/devices.js";
import { stopShowingOn } from "../../state/sharing.js";
import { button, iconButton } from "../../ui/controls.js";
import { badge, row } from "../../ui/parts.js";
import { menu } from "../../ui/sheet.js";
import { toast } from "../../ui/toast.js";
import { hereDevice } from "../playing/here.js";

/** @import { Showing } from "../../state/sharing.js" */

/** @param {(player: string) => Promise<Showing>} showOn */
export function showOnButton(showOn) {
  const choose = () => {
    const players = devicesThatCan("video", "live").filter(({ id, online }) => online && id !== hereDevice());
    if (players.length === 0) {
      return toast("No player can show a screen", { hint: "Switch a TV on, or choose Play here in another browser." });
    }
    return menu(
      "Show on",
      players.map(({ id, name, model }) => ({ label: name, icon: "tv", detail: model, run: () => showOn(id) })),
    );
  };
  return button("Show on…", choose, { icon: "tv" });
}

/**
 * @param {string} screen
 * @param {() => Showing[]} showings
 * @param {(showing: Showing) => string | false} describe What else is known of one.
 */
export function playerRows(screen, showings, describe) {
  return each(
    h("div"),
    () => showings().map((showing) => ({ ...showing, id: showing.player })),
    (showing) => {
      const name = () => deviceWith(showing().player)?.name ?? "A player";
      const stop = () => stopShowingOn(screen, showing().player);
      return row({
        lead: badge("tv"),
        title: name,
        detail: () => dotted(showing().delay && `Expect a delay of ${showing().delay}`, describe(showing())),
        controls: iconButton("close", () => `Stop showing on ${name()}`, stop),
      });
    },
  );
}
