// Who is paired, and letting another browser in.

import { api, path } from "../../lib/api.js";
import { onEvent } from "../../lib/connection.js";
import { each, h } from "../../lib/dom.js";
import { day } from "../../lib/format.js";
import { Live } from "../../lib/live.js";
import { button, iconButton } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { note, row, section } from "../../ui/parts.js";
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
        lead: h("span.badge", {}, icon("phone")),
        title: token().name,
        detail: `Paired ${day(token().created)}`,
        trail: token().isCurrent && h("span.tag", {}, "This one"),
        controls: iconButton("trash", `Remove ${token().name}`, () => remove(token())),
      }),
  );
  return section("Paired browsers", list, h("div.actions", {}, button("Pair another", invite, { icon: "add" })));
}
