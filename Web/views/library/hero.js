// The head of an entry's page.

import { h } from "../../lib/dom.js";
import { button } from "../../ui/controls.js";
import { artwork, picture } from "../../ui/parts.js";
import { entryStar } from "../picks/star.js";
import { play } from "../playing/rooms.js";
import { menuButton } from "./cards.js";
import { bareTitle, iconOf } from "./entries.js";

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
 * @param {() => object} [parts.how] More for the play route, when its menu plays it.
 */
export function hero(entry, { facts, actions, shape, art, kinds, how }) {
  const title = bareTitle(entry);
  return h(
    "header.hero",
    { "data-shape": shape },
    shape && entry.artwork && h("div.glow", { "data-on": true }, picture(entry.artwork)),
    shape && (art ?? artwork(entry.artwork, iconOf(entry), entry.title)),
    h("div.words", {}, h("h1", { "data-long": title.length > 28 }, title), h("p.note", {}, facts)),
    h("div.actions", {}, actions, entryStar(entry), menuButton(entry, kinds, how)),
  );
}

/**
 * @param {Entry} container
 * @param {() => Entry["kind"][]} kinds Of what it holds.
 * @param {(shuffle: boolean) => Promise<string[]>} [ids] What to play, if that is not always the whole of it.
 */
export function playAndShuffle(container, kinds, ids = async () => [container.id]) {
  /** @param {boolean} shuffle */
  const start = async (shuffle) => play({ library: container.library, ids: await ids(shuffle), shuffle }, kinds());
  return [
    button("Play", () => start(false), { icon: "play", primary: true }),
    button("Shuffle", () => start(true), { icon: "shuffle" }),
  ];
}
