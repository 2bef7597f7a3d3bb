// What to do next, while the hub has nothing to play.

import { h } from "../../lib/dom.js";
import { preference } from "../../lib/preferences.js";
import { link } from "../../lib/router.js";
import { devicesAs } from "../../state/devices.js";
import { media, ownLibrary } from "../../state/media.js";
import { stations } from "../../state/stations.js";
import { iconButton } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { badge, row } from "../../ui/parts.js";

/** For a home that wants only the remote. */
const isDismissed = preference("firstStepsDismissed", false);

export function firstSteps() {
  const hasNothing = () =>
    media.value?.folders.length === 0 &&
    stations.value?.length === 0 &&
    devicesAs("library").every(({ id }) => id === ownLibrary());
  const dismiss = () => {
    isDismissed.value = true;
  };
  const steps = [
    row({
      lead: badge("folder", true),
      title: "Share a folder",
      detail: "Your music, films and photos",
      trail: icon("right"),
      action: async () => (await import("../settings/folder-chooser.js")).chooseFolder(),
    }),
    row({
      lead: badge("radio", true),
      title: "Find a radio station",
      detail: "By name, country or genre",
      trail: icon("right"),
      href: link("directory"),
    }),
    row({
      lead: badge("settings", true),
      title: "Check the set-up",
      detail: "If a TV or a speaker is missing",
      trail: icon("right"),
      href: link("settings"),
    }),
  ];
  const heading = h("header", {}, h("h2", {}, "What to do next"), iconButton("close", "Hide these steps", dismiss));
  const attributes = { "aria-label": "What to do next", hidden: () => isDismissed.value || !hasNothing() };
  return h("section.card.first-steps", attributes, heading, steps);
}
