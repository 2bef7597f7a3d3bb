// What `hearthcast doctor` finds.

import { api } from "../../lib/api.js";
import { h, show, withCommands } from "../../lib/dom.js";
import { Signal } from "../../lib/signals.js";
import { button } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { note, section } from "../../ui/parts.js";

/** @typedef {{topic: string, verdict: "ok" | "note" | "problem", message: string, advice?: string}} Finding */

const VERDICTS = { problem: "Problem", note: "Note", ok: "Fine" };

/** @type {Signal<Finding[] | string | undefined>} The findings, or what stands in for them. */
const outcome = new Signal(undefined);

async function check() {
  outcome.value = "Checking the network…";
  outcome.value = await api("POST", "/diagnosis").catch((error) => error.words);
}

/** @param {Finding} finding */
function line({ verdict, message, advice }) {
  const mark = h("span", { role: "img", "aria-label": VERDICTS[verdict] }, icon(verdict === "ok" ? "check" : "alert"));
  const words = h("div", {}, withCommands(message), advice && note(advice));
  return h("li", { "data-verdict": verdict }, mark, words);
}

export function doctorSettings() {
  // It searches the whole network, so it runs unasked only the first time.
  if (outcome.value === undefined) check();
  const order = Object.keys(VERDICTS);
  const findings = show(
    () => outcome.value,
    (now) => {
      if (!Array.isArray(now)) return note(now ?? "");
      const worstFirst = [...now].sort((a, b) => order.indexOf(a.verdict) - order.indexOf(b.verdict));
      return h("ul.findings", {}, worstFirst.map(line));
    },
  );
  return section(
    "Check-up",
    h("div.card", {}, findings),
    h("div.actions", {}, button("Check again", check, { icon: "replay" })),
  );
}
