// Settings: devices, shared folders, languages, the ways in from an iPhone, who is paired, this browser's own
// choices, and the check-up.

import { hub } from "../../lib/connection.js";
import { h } from "../../lib/dom.js";
import { link } from "../../lib/router.js";
import { settingToggle } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { badge, pageHeader, row, section } from "../../ui/parts.js";
import { ask } from "../../ui/sheet.js";
import { hereName } from "../playing/here.js";
import { usesLockScreen } from "../playing/lock-screen.js";
import { chooseSlideLength, slideSeconds } from "../playing/slides.js";
import { browserSettings } from "./browsers.js";
import { deviceSettings } from "./devices.js";
import { doctorSettings } from "./doctor.js";
import { folderSettings } from "./folders.js";
import { languageSettings } from "./languages.js";

/** @import { IconName } from "../../ui/icons.js" */

function iPhoneSettings() {
  /** @type {(page: string, name: IconName, title: string, detail: string) => HTMLElement} */
  const pageRow = (page, name, title, detail) =>
    row({ lead: badge(name), title, detail, href: link(page), trail: icon("right") });
  const rows = [
    pageRow("airplay", "speaker", "AirPlay", "Play to a room from any app"),
    pageRow("apple-home", "home", "Apple Home", "Control Centre, Siri and scenes"),
    pageRow("shortcuts", "bolt", "Shortcuts", "For Siri, a widget or the Watch"),
  ];
  return section("iPhone", h("div.card", {}, rows));
}

function ownSettings() {
  const rename = () =>
    ask({
      title: "Name as a player",
      note: "What others see the next time that you choose Play here.",
      fields: [{ label: "Name", value: hereName.value }],
      verb: "Save",
      run: (name) => {
        hereName.value = name || hereName.value;
      },
    });
  const lockScreen = settingToggle("Lock-screen controls", usesLockScreen);
  const rows = [
    row({
      lead: badge("playPause"),
      title: "Lock-screen controls",
      detail: "Pauses other sound",
      controls: lockScreen,
    }),
    row({
      lead: badge("image"),
      title: "Slide length",
      detail: () => `${slideSeconds.value} seconds`,
      action: chooseSlideLength,
    }),
    row({ lead: badge("edit"), title: "Name as a player", detail: () => hereName.value, action: rename }),
    row({
      lead: badge("lock"),
      title: "Secure page",
      detail: "To share a screen or install the app",
      href: "/trust/",
      trail: icon("right"),
    }),
    row({ lead: badge("remote"), title: "Tiny remote", detail: "For a watch", href: "/mini/", trail: icon("right") }),
  ];
  return section("This browser", h("div.card", {}, rows));
}

export function settingsPage() {
  return [
    pageHeader("Settings"),
    deviceSettings(),
    folderSettings(),
    languageSettings(),
    iPhoneSettings(),
    browserSettings(),
    ownSettings(),
    doctorSettings(),
    h("p.note", {}, () => `Hearthcast ${hub.value.version} on ${hub.value.name}`),
  ];
}
