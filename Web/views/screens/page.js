// The screens that are being shared in the home, and sharing this one.

import { each, h, show } from "../../lib/dom.js";
import { link } from "../../lib/router.js";
import { can } from "../../state/devices.js";
import { screens, share } from "../../state/sharing.js";
import { icon } from "../../ui/icons.js";
import { caption, note, pageHeader, section } from "../../ui/parts.js";
import { sharingSection } from "./sharing.js";
import { viewerPage } from "./viewer.js";

/** @import { Screen } from "../../state/sharing.js" */

/** @param {Record<string, string | undefined>} query */
export function screensPage({ id }) {
  if (id) return viewerPage(id);
  const others = () => (screens.value ?? []).filter((screen) => screen.id !== share.value?.id);
  const nothing = () =>
    note(
      `No ${share.value ? "other " : ""}screen is being shared. Share one from a browser, run \`hearthcast share\` on a Linux desktop, or start a broadcast in BeamRoom on an iPhone.`,
    );
  return [
    pageHeader("Screens"),
    section(
      "In the home",
      each(h("div.rooms"), others, card),
      show(
        () => screens.value && others().length === 0 && { isSharing: Boolean(share.value) },
        (isEmpty) => isEmpty && nothing(),
      ),
    ),
    sharingSection(),
  ];
}

/** @param {() => Screen} screen */
function card(screen) {
  // Another host's own page has encryption and sound, so it comes before the hub's relay.
  const page = () => (!screen().isReceived && screen().page?.startsWith("http://") ? screen().page : undefined);
  const href = () => page() ?? (can(screen().id, "watch") && link("screens", { id: screen().id }));
  const attributes = {
    href,
    target: () => page() && "_blank",
    rel: "noopener",
  };
  const detail = () => {
    if (screen().isReceived) return "Through the hub";
    return page() ? `${screen().address} · opens in a new tab` : screen().address;
  };
  const words = caption(() => screen().name, detail);
  const badge = h("span.badge", { "data-on": true }, icon("screen"));
  const tag = h("span.tag", { hidden: () => !href() }, "Watch");
  return h("article.room-card", {}, h("a.room-link", attributes, badge, words, tag));
}
