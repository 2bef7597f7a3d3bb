// The languages that every film starts in.

import { api } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { Live } from "../../lib/live.js";
import { badge, row, section } from "../../ui/parts.js";
import { ask } from "../../ui/sheet.js";

/** @type {Live<{audio: string[], subtitles: string[]}>} */
const preferred = new Live("/languages");
const names = new Intl.DisplayNames("en", { type: "language" });

/** @param {string[]} [codes] */
const inWords = (codes = []) => codes.map((code) => (code === "off" ? "Off" : names.of(code))).join(", ");

/**
 * @param {"audio" | "subtitles"} kind
 * @param {string} title
 * @param {string} note
 */
function languageRow(kind, title, note) {
  /** @param {string} part The hub may not know this browser's name for a saved language, so that goes as its code. */
  const languagesIn = (part) =>
    preferred.value?.[kind].find((code) => inWords([code]) === part.trim()) ?? part.split(/\s+/).filter(Boolean);
  const change = () =>
    ask({
      title,
      note,
      fields: [{ label: "Languages", value: inWords(preferred.value?.[kind]) || "Any" }],
      verb: "Save",
      run: async (text) => {
        const languages = text.toLowerCase() === "any" ? [] : text.split(",").flatMap(languagesIn);
        await api("PUT", "/languages", { [kind]: languages });
        await preferred.reload();
      },
    });
  const detail = () => inWords(preferred.value?.[kind]) || "As the film has it";
  return row({ lead: badge(kind), title, detail, action: change });
}

export function languageSettings() {
  const order = "Best first, such as: Japanese, English. Any leaves it to the film.";
  const rows = [
    languageRow("audio", "Sound", order),
    languageRow("subtitles", "Subtitles", `${order} Off shows only forced ones.`),
  ];
  return section("Languages of films", h("div.card", {}, rows));
}
