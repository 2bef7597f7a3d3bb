// The pieces that pages are laid out with.

import { h, show, withCommands } from "../lib/dom.js";
import { clock, dotted } from "../lib/format.js";
import { link } from "../lib/router.js";
import { acting } from "./controls.js";
import { icon } from "./icons.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { IconName } from "./icons.js" */

/**
 * @param {Child} title
 * @param {...Child} actions
 */
export function pageHeader(title, ...actions) {
  return h("header.page-header", {}, h("h1", {}, title), h("div.actions", {}, actions));
}

/**
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
export function section(title, ...children) {
  return h("section.section", { "aria-label": title }, h("h2", {}, title), ...children);
}

/**
 * A title with a quieter line below it.
 * @param {Child} title
 * @param {Child} [detail]
 */
export function caption(title, detail) {
  return h("span.caption", {}, h("span.title", {}, title), h("span.detail", {}, detail));
}

/**
 * @typedef {object} Row
 * @property {Child} [lead]
 * @property {Child} title
 * @property {Child} [detail]
 * @property {Child | Child[]} [trail] At the end, inside what is pressed.
 * @property {Child | Child[]} [controls] At the end, beside what is pressed.
 * @property {() => unknown} [action]
 * @property {string} [href]
 * @property {() => boolean} [isCurrent]
 */

/** @param {Row} options */
export function row({ lead, title, detail, trail, controls, action, href, isCurrent }) {
  const content = [lead, caption(title, detail), trail].flat();
  const attributes = { href, onclick: action && acting(action), "aria-current": isCurrent };
  const tag = href ? "a" : action ? "button" : "div";
  return h("div.row", {}, h(`${tag}.row-main`, attributes, content), controls);
}

/**
 * Says why there is nothing here, and what to do next.
 * @param {IconName} name
 * @param {string} title
 * @param {string | undefined} advice Commands go between backticks.
 * @param {...Child} actions
 */
export function emptyState(name, title, advice, ...actions) {
  const text = [h("h2", {}, title), advice && note(advice)];
  return h("div.empty", {}, h("span.emblem", {}, icon(name)), text, h("div.actions", {}, actions));
}

/** @param {string} text Commands go between backticks. */
export function note(text) {
  return h("p.note", {}, withCommands(text));
}

/**
 * Shows a problem for as long as there is one.
 * @param {() => string | null | undefined} problem
 */
export function notice(problem) {
  return show(problem, (text) => text && h("div.notice", { role: "status" }, icon("alert"), note(text)));
}

/**
 * A picture, over a tile coloured by its name that shows when there is none.
 * @param {string | null | undefined} url
 * @param {IconName} kind
 * @param {string} name
 */
export function artwork(url, kind, name) {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 7);
  return h("span.art", { "--hue": hue, "data-kind": kind }, icon(kind), url && picture(url));
}

/**
 * A decorative image that takes itself away if it cannot be fetched.
 * @param {string} url
 */
export function picture(url) {
  const image = h("img", { alt: "", loading: "lazy", decoding: "async", draggable: "false", src: url });
  image.addEventListener("error", () => image.remove());
  return image;
}

/**
 * A link to a page that looks like a button.
 * @param {string} label
 * @param {string} page
 * @param {IconName} [name]
 */
export function linkButton(label, page, name) {
  return h("a.button", { href: link(page) }, name && icon(name), label);
}

/**
 * A track's row in a list.
 * @param {{title: string, artist?: string, album?: string, duration?: number, artwork?: string, kind?: IconName}} track
 * @param {Partial<Row>} options
 */
export function trackRow({ title, artist, album, duration, artwork: url, kind = "audio" }, options) {
  const trail = duration ? h("span.detail.length", {}, clock(duration)) : undefined;
  return row({ lead: artwork(url, kind, title), title, detail: dotted(artist, album), trail, ...options });
}

/** @param {{title: string, href: string}[]} steps From the top down to the parent of this page. */
export function breadcrumbs(steps) {
  const items = steps.map(({ title, href }) => h("li", {}, h("a.title", { href }, title)));
  const up = h("a.round", { href: steps.at(-1)?.href, "aria-label": "Up one level" }, icon("left"));
  return h("nav.breadcrumbs", { "aria-label": "Breadcrumbs" }, up, h("ol", {}, items));
}
