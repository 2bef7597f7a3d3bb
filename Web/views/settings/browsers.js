// Who is paired, and letting another browser or a script in.

import { api, path, ROOT } from "../../lib/api.js";
import { onEvent } from "../../lib/connection.js";
import { each, h } from "../../lib/dom.js";
import { day } from "../../lib/format.js";
import { Live } from "../../lib/live.js";
import { button, iconButton } from "../../ui/controls.js";
import { copyFrom } from "../../ui/copy.js";
import { badge, note, row, section } from "../../ui/parts.js";
import { qrCode } from "../../ui/qr-code.js";
import { ask, closeSheet, sheet } from "../../ui/sheet.js";

/** @import { ShortcutAction } from "./shortcut-form.js" */

/** @typedef {{id: string, name: string, created: string, isCurrent: boolean, only?: ShortcutAction}} Token */

async function invite() {
  /** @type {{link: string, code: string, qr: string[]}} */
  const { link, code, qr } = await api("POST", "/invitations");
  return sheet("Pair another browser", () => {
    onEvent("tokens", closeSheet);
    const advice = `Scan this with the other device's camera, or open ${link.split("#")[0]} there and type the code.`;
    const rule = "It works once, within ten minutes.";
    return h("div.invitation", {}, qrCode(qr), h("output.code", {}, code), note(`${advice} ${rule}`));
  });
}

/** @param {{name: string, token: string}} issued */
function showToken({ name, token }) {
  return sheet(`Token for ${name}`, () => {
    const field = h("input.field.token", { readonly: true, value: token, "aria-label": "Token" });
    const copy = () => {
      copyFrom(field);
      copied.textContent = "Copied.";
    };
    const copied = h("p.note", { role: "status" });
    const use = `It is shown only this once. Send it as \`Authorization: Bearer TOKEN\` to \`${location.origin}${ROOT}\`.`;
    return h("div.form", {}, note(use), field, button("Copy", copy, { primary: true }), copied);
  });
}

function makeToken() {
  return ask({
    title: "Make a token",
    note: "For a script. It can do all that a paired browser can.",
    fields: [{ label: "Name", placeholder: "Such as Morning script" }],
    verb: "Make",
    run: (name) => api("POST", "/tokens", { token: name }).then(showToken),
  });
}

/** @param {Token} token */
function remove({ id, name, isCurrent, only }) {
  return ask({
    title: isCurrent ? "Unpair this browser?" : `Remove ${name}?`,
    note: only
      ? "The shortcut that uses it stops working at once."
      : "It loses its access at once, and needs a new code to come back.",
    verb: "Remove",
    run: () => api("DELETE", path`/tokens/${id}`),
  });
}

export function browserSettings() {
  /** @type {Live<Token[]>} */
  const tokens = new Live("/tokens", ["tokens"]);
  const list = each(
    h("div.card"),
    () => tokens.value ?? [],
    (token) =>
      row({
        lead: badge(token().only ? "bolt" : "phone"),
        title: token().name,
        detail: `${token().only ? "Shortcut, made" : "Paired"} ${day(token().created)}`,
        trail: token().isCurrent && h("span.tag", {}, "This one"),
        controls: iconButton("trash", `Remove ${token().name}`, () => remove(token())),
      }),
  );
  const actions = [button("Pair another", invite, { icon: "add" }), button("Make a token", makeToken, { icon: "key" })];
  return section("Browsers and tokens", list, h("div.actions", {}, actions));
}
