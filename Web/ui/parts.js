// The pieces that pages are laid out with.

import { h, show, withCommands } from "../lib/dom.js";
import { clock } from "../lib/format.js";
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

/** @typedef {{text: string, href?: string} | string | number | false | undefined} Name With `href`, it leads to its page. */

/**
 * Names in one line, with dots between them.
 * @param {Name[]} names
 */
export function nameLine(names) {
  /** @param {Name} name */
  const part = (name) =>
    typeof name === "object" ? h(name.href ? "a.name" : "span", { href: name.href }, name.text) : name;
  return names.filter(Boolean).flatMap((name, index) => (index ? [" · ", part(name)] : [part(name)]));
}

/**
 * @typedef {object} Pressable
 * @property {Child} [lead]
 * @property {Child} title
 * @property {Child | Name[]} [detail]
 * @property {Child | Child[]} [trail] At the end, inside what is pressed.
 * @property {() => unknown} [action]
 * @property {string} [href]
 * @property {() => boolean} [isCurrent]
 */

/**
 * The body of a row or a tile. A link cannot lie in a button, so where the detail has links, the title alone is the
 * button and is stretched beneath them.
 * @param {string} className
 * @param {Pressable} options
 */
function pressable(className, { lead, title, detail, trail, action, href, isCurrent }) {
  const attributes = { href, onclick: action && acting(action), "aria-current": isCurrent };
  const tag = href ? "a" : action ? "button" : "div";
  const line = h("span.detail", {}, Array.isArray(detail) ? nameLine(detail) : detail);
  if (line.querySelector("a")) {
    const words = h("span.caption", {}, h(`${tag}.title.stretched`, attributes, title), line);
    return h(`div.${className}`, {}, lead, words, trail);
  }
  return h(`${tag}.${className}`, attributes, lead, h("span.caption", {}, h("span.title", {}, title), line), trail);
}

/** @typedef {Pressable & {controls?: Child | Child[]}} Row `controls` are at the end, beside what is pressed. */

/** @param {Row} options */
export function row(options) {
  return h("div.row", {}, pressable("row-main", options), options.controls);
}

/** @typedef {"square" | "poster" | "wide" | "photo"} Shape Of a tile's picture. */

/**
 * A picture over its title.
 * @param {Row & {shape?: Shape}} options
 */
export function tile(options) {
  return h("div.tile", { "data-shape": options.shape }, pressable("tile-main", options), options.controls);
}

/** @type {(title: string, href: string) => HTMLElement} */
export const headingLink = (title, href) => h("a.heading-link", { href }, title, icon("right"));

/**
 * Some tiles in a row that scrolls sideways.
 * @param {string} title
 * @param {{href?: string, isHidden?: () => boolean}} options `href` is the page that has them all.
 * @param {...Child} content
 */
export function shelf(title, { href, isHidden }, ...content) {
  const heading = h("h2", {}, href ? headingLink(title, href) : h("span.heading-link", {}, title));
  return h("section.shelf", { "aria-label": title, hidden: isHidden }, heading, content);
}

export const spinner = () => h("div.loading", { role: "progressbar", "aria-label": "Loading" });

/**
 * @param {IconName} name
 * @param {boolean} [isOn]
 */
export const badge = (name, isOn) => h("span.badge", { "data-on": isOn }, icon(name));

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
 * @param {...Child} marks They lie over it.
 */
export function artwork(url, kind, name, ...marks) {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 360, 7);
  return h("span.art", { "--hue": hue, "data-kind": kind }, icon(kind), url && picture(url), marks);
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

/** @param {number | undefined} duration */
export const trackLength = (duration) => (duration ? h("span.detail.length", {}, clock(duration)) : undefined);

/**
 * A track's row in a list.
 * @param {{title: string, artist?: string, album?: string, duration?: number, artwork?: string, kind?: IconName}} track
 * @param {Partial<Row>} options
 */
export function trackRow({ title, artist, album, duration, artwork: url, kind = "audio" }, options) {
  const detail = kind === "audio" ? [artistName(artist), albumName(album, artist)] : [artist, album];
  return row({ lead: artwork(url, kind, title), title, detail, trail: trackLength(duration), ...options });
}

/**
 * An artist's name, which leads to their page in whichever library has one.
 * @param {string | null | undefined} name
 * @param {string} [library] The one to prefer.
 * @returns {Name}
 */
export function artistName(name, library) {
  return name ? { text: name, href: link("named", { group: "artists", name, library }) } : undefined;
}

/**
 * The same for an album.
 * @param {string | null | undefined} name
 * @param {string | null | undefined} artist
 * @param {string} [library]
 * @returns {Name}
 */
export function albumName(name, artist, library) {
  if (name) return { text: name, href: link("named", { group: "albums", name, artist: artist ?? "", library }) };
}

/** @param {{title: string, href: string}[]} steps From the top down to the parent of this page. */
export function breadcrumbs(steps) {
  const items = steps.map(({ title, href }) => h("li", {}, h("a.title", { href }, title)));
  const up = h("a.round", { href: steps.at(-1)?.href, "aria-label": "Up one level" }, icon("left"));
  return h("nav.breadcrumbs", { "aria-label": "Breadcrumbs" }, up, h("ol", {}, items));
}
