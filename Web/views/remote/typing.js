// Typing on the TV. Where the TV shares its text field, the two show the same text.

import { api, path } from "../../lib/api.js";
import { h } from "../../lib/dom.js";
import { derived, effect, Signal } from "../../lib/signals.js";
import { remoteState } from "../../state/remotes.js";
import { closeSheet, sheet } from "../../ui/sheet.js";
import { keyButton } from "./keys.js";

/** @import { Keys } from "./keys.js" */

/** For this long after a change here, what the TV reports is only an echo of an earlier one. */
const ECHO = 1000;

/** @param {Keys} keys */
export function typeOnTV(keys) {
  return sheet("Type on the TV", () => {
    const field = derived(() => remoteState(keys.device)?.textField);
    /** @param {object} body */
    const post = (body) => api("POST", path`/devices/${keys.device}/text`, body);
    let sent = "";
    const unsettled = new Signal(0);

    const oninput = async () => {
      const [before, after] = [[...sent], [...input.value]];
      sent = input.value;
      unsettled.value += 1;
      if (field()) {
        await keys.inOrder(() => post({ text: after.join(""), replace: true }));
      } else {
        const differs = before.findIndex((letter, index) => letter !== after[index]);
        const kept = differs < 0 ? before.length : differs;
        if (kept < before.length) keys.press(...before.slice(kept).map(() => "backspace"));
        if (kept < after.length) await keys.inOrder(() => post({ text: after.slice(kept).join("") }));
      }
      setTimeout(() => {
        unsettled.value -= 1;
      }, ECHO);
    };
    /** @type {HTMLInputElement} */
    const input = h("input.field", {
      "aria-label": "Text for the TV",
      type: () => (field()?.masked ? "password" : "text"),
      maxlength: () => field()?.maximumLength || undefined,
      autofocus: true,
      autocomplete: "off",
      autocapitalize: "none",
      autocorrect: "off",
      enterkeyhint: "go",
      oninput,
      onkeydown: (event) => event.key === "Backspace" && !input.value && keys.press("backspace"),
    });
    effect(() => {
      const shared = field();
      if (!shared || shared.masked || unsettled.value > 0) return;
      sent = shared.text;
      input.value = sent;
    });

    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      keys.press("enter");
      closeSheet();
    };
    const advice = () =>
      field()
        ? "This is the TV's own text field."
        : "Open a search or a text box on the TV. Each letter is sent at once.";
    const enter = h("button.button", { type: "submit", "data-primary": true }, "Enter");
    const line = h("div.typing", {}, input, keyButton(keys, "backspace"));
    return h("form.form", { onsubmit }, line, h("p.note", {}, advice), enter);
  });
}
