// Menus and questions: a sheet from the bottom on a phone, a card in the middle elsewhere. Back closes one.

import { h } from "../lib/dom.js";
import { detached } from "../lib/signals.js";
import { iconButton } from "./controls.js";
import { icon } from "./icons.js";
import { row } from "./parts.js";
import { attempt } from "./toast.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { IconName } from "./icons.js" */

/** @type {{remove: () => void} | undefined} */
let open;
/** @type {Promise<void> | undefined} Present while the last sheet's step in the history is being taken back. */
let leaving;

addEventListener("popstate", () => open?.remove());

/** Closes the sheet that is open. Navigate only after this has settled. */
export async function closeSheet() {
  if (open) {
    open.remove();
    leaving = new Promise((resolve) => addEventListener("popstate", () => resolve(), { once: true }));
    history.back();
  }
  await leaving;
  leaving = undefined;
}

/**
 * @param {string} title
 * @param {() => Child | Child[]} build
 */
export async function sheet(title, build) {
  // Staying inside the tap, where possible, is what lets a phone raise its keyboard for a field.
  if (open || leaving) await closeSheet();
  const { value: dialog, dispose } = detached(() => {
    const heading = h("header", {}, h("h2", {}, title), iconButton("close", "Close", closeSheet));
    return h("dialog.sheet", { "aria-label": title }, h("div.sheet-body", { tabindex: -1 }, heading, build()));
  });
  dialog.addEventListener("close", () => dialog.isConnected && closeSheet());
  dialog.addEventListener("click", (event) => event.target === dialog && closeSheet());
  open = {
    remove() {
      open = undefined;
      dispose();
      dialog.close();
      dialog.remove();
    },
  };
  history.pushState(history.state, "");
  document.body.append(dialog);
  dialog.showModal();
}

/** @typedef {{label: string, icon: IconName, run: () => unknown, detail?: string, isChosen?: boolean}} Choice */

/** @param {(Choice | false | null | undefined)[]} choices */
function choiceList(choices) {
  /** @param {Choice} choice */
  const item = ({ label, icon: name, run, detail, isChosen }) =>
    row({
      lead: icon(name),
      title: label,
      detail,
      trail: isChosen && icon("check"),
      isCurrent: () => Boolean(isChosen),
      action: () => closeSheet().then(run),
    });
  return h(
    "div.choices",
    {},
    choices.map((choice) => choice && item(choice)),
  );
}

/**
 * @param {string} title
 * @param {(Choice | false | null | undefined)[]} choices
 */
export function menu(title, choices) {
  return sheet(title, () => choiceList(choices));
}

/**
 * @typedef {object} Field
 * @property {string} label
 * @property {string} [value]
 * @property {string} [placeholder]
 * @property {boolean} [isAddress]
 * @property {boolean} [isNumber]
 * @property {boolean} [isCode]
 * @property {boolean} [isLiteral] A phone neither capitalises nor corrects it.
 */

/**
 * Asks for some text, or with no fields for a confirmation. After a failure the sheet stays, with what was typed.
 * @param {{title: string, note?: string, fields?: Field[], verb: string, run: (...values: string[]) => unknown}} form
 */
export function ask({ title, note, fields = [], verb, run }) {
  return sheet(title, () => {
    const inputs = fields.map(({ value, placeholder, isAddress, isNumber, isCode, isLiteral }, index) =>
      h("input.field", {
        value,
        placeholder,
        required: true,
        autofocus: index === 0,
        autocomplete: "off",
        inputmode: isNumber && "decimal",
        ...(isAddress && { inputmode: "url", autocapitalize: "none", spellcheck: "false" }),
        ...(isCode && { autocapitalize: "characters", spellcheck: "false" }),
        ...(isLiteral && { autocapitalize: "none", autocorrect: "off", spellcheck: "false" }),
      }),
    );
    const labelled = fields.map((field, index) => h("label", {}, field.label, inputs[index]));
    const send = () => run(...inputs.map((input) => input.value.trim()));
    return sheetForm(verb, send, note && h("p.note", {}, note), ...labelled);
  });
}

/**
 * A form that closes its sheet once it has been sent.
 * @param {string} verb
 * @param {() => unknown} send
 * @param {...Child} content
 */
export function sheetForm(verb, send, ...content) {
  const submit = h("button.button", { type: "submit", "data-primary": true }, verb);
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (submit.classList.contains("busy")) return;
    submit.classList.add("busy");
    const worked = await attempt(send);
    submit.classList.remove("busy");
    if (worked && submit.isConnected) closeSheet();
  };
  return h("form.form", { onsubmit }, content, submit);
}
