// Draws a QR code that the hub has worked out.

import { h } from "../lib/dom.js";

/**
 * @param {string[]} rows Of `1` for dark and `0` for light.
 * @param {string} [label]
 */
export function qrCode(rows, label = "QR code") {
  const canvas = h("canvas.qr", { width: rows.length, height: rows.length, role: "img", "aria-label": label });
  const context = canvas.getContext("2d");
  for (const [y, line] of rows.entries()) {
    for (const [x, module] of [...line].entries()) if (module === "1") context?.fillRect(x, y, 1, 1);
  }
  return canvas;
}
