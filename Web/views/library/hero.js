// The head of an entry's page.

import { h } from "../../lib/dom.js";
import { button } from "../../ui/controls.js";
import { artwork, picture } from "../../ui/parts.js";
import { entryStar } from "../picks/star.js";
import { play } from "../playing/rooms.js";
import { menuButton } from "./cards.js";
import { bareTitle, iconOf, selectionOf } from "./entries.js";

/** @import { Child } from "../../lib/dom.js" */
/** @import { Shape } from "../../ui/parts.js" */
/** @import { Entry } from "./entries.js" */

/**
 * @param {Entry} entry
 * @param {object} parts
 * @param {Child | Child[]} parts.facts The line below the title.
 * @param {Child | Child[]} parts.actions Those before the star and the menu.
 * @param {Shape} [parts.shape] Of its picture. Without one it shows none.
 * @param {Node} [parts.art] In place of the plain picture.
 * @param {() => Entry["kind"][]} [parts.kinds] Of what it holds.
 */
export function hero(entry, { facts, actions, shape, art, kinds }) {
  const title = bareTitle(entry);
  return h(
    "header.hero",
    { "data-shape": shape },
    shape && entry.artwork && h("div.glow", { "data-on": true }, picture(entry.artwork)),
    shape && (art ?? artwork(entry.artwork, iconOf(entry), entry.title)),
    h("div.words", {}, h("h1", { "data-long": title.length > 28 }, title), h("p.note", {}, facts)),
    h("div.actions", {}, actions, entryStar(entry), menuButton(entry, kinds)),
  );
}

/**
 * @param {Entry} container
 * @param {() => Entry["kind"][]} kinds Of what it holds.
 */
export function playAndShuffle(container, kinds) {
  /** @param {boolean} shuffle */
  const start = (shuffle) => play({ ...selectionOf(container), shuffle }, kinds());
  return [
    button("Play", () => start(false), { icon: "play", primary: true }),
    button("Shuffle", () => start(true), { icon: "shuffle" }),
  ];
}
