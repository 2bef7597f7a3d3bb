// Who is paired, and letting another browser or a script in.

import { api, path, ROOT } from "../../lib/api.js";
import { onEvent } from "../../lib/connection.js";
import { each, h } from "../../lib/dom.js";
import { day } from "../../lib/format.js";
import { Live } from "../../lib/live.js";
import { button, iconButton } from "../../ui/controls.js";
import { badge, note, row, section } from "../../ui/parts.js";
import { ask, closeSheet, sheet } from "../../ui/sheet.js";

/** @typedef {{id: string, name: string, created: string, isCurrent: boolean}} Token */

/** @param {string[]} rows Of `1` for dark and `0` for light. */
function qrCode(rows) {
  const canvas = h("canvas.qr", { width: rows.length, height: rows.length, role: "img", "aria-label": "QR code" });
  const context = canvas.getContext("2d");
  for (const [y, line] of rows.entries()) {
    for (const [x, module] of [...line].entries()) if (module === "1") context?.fillRect(x, y, 1, 1);
  }
  return canvas;
}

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
    // A page on plain HTTP has no `navigator.clipboard`.
    const copy = () => {
      field.select();
      if (!document.execCommand("copy"))
        throw new Error("This browser did not copy it. It is selected, so copy it by hand.");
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
    note: "For a script or a shortcut. It can do all that a paired browser can.",
    fields: [{ label: "Name", placeholder: "Such as Morning shortcut" }],
    verb: "Make",
    run: (name) => api("POST", "/tokens", { token: name }).then(showToken),
  });
}

/** @param {Token} token */
function remove({ id, name, isCurrent }) {
  return ask({
    title: isCurrent ? "Unpair this browser?" : `Remove ${name}?`,
    note: "It loses its access at once, and needs a new code to come back.",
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
        lead: badge("phone"),
        title: token().name,
        detail: `Paired ${day(token().created)}`,
        trail: token().isCurrent && h("span.tag", {}, "This one"),
        controls: iconButton("trash", `Remove ${token().name}`, () => remove(token())),
      }),
  );
  const actions = [button("Pair another", invite, { icon: "add" }), button("Make a token", makeToken, { icon: "key" })];
  return section("Browsers and tokens", list, h("div.actions", {}, actions));
}
