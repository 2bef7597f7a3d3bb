// A request for the Shortcuts app, with a token that can do that alone, and the steps that put it to use.

import { api } from "../../lib/api.js";
import { h, show } from "../../lib/dom.js";
import { Signal } from "../../lib/signals.js";
import { button } from "../../ui/controls.js";
import { copyField } from "../../ui/copy.js";
import { note, section } from "../../ui/parts.js";
import { toast } from "../../ui/toast.js";
import { settingsHeader, steps } from "./iphone.js";
import { shortcutForm } from "./shortcut-form.js";

/** @typedef {{id: string, name: string, url: string, token: string}} Shortcut */

/** @param {Shortcut} shortcut */
function request({ name, url, token }) {
  const authorization = `Bearer ${token}`;
  // To this page's own origin, since the secure page may not call `url`, which is plain HTTP.
  const tryIt = async () => {
    await api("POST", "/shortcut", undefined, { Authorization: authorization });
    toast("It worked");
  };
  const caution = note(
    "The token is shown only this once, and can do nothing but this. To revoke it, remove it from Browsers and tokens in Settings.",
  );
  const fields = [
    copyField("URL", url),
    copyField("Method", "POST"),
    copyField("Header name", "Authorization"),
    copyField("Header value", authorization),
    copyField("Command line", `curl -X POST -H 'Authorization: ${authorization}' '${url}'`),
  ];
  const actions = h("div.actions", {}, button("Try it", tryIt, { icon: "play" }));
  const view = section(name, h("div.card.form", {}, caution, fields, actions));
  view.classList.add("shortcut-request");
  view.tabIndex = -1;
  // The keyboard and a screen reader go on from here, and a phone would have it below the screen.
  queueMicrotask(() => {
    view.focus({ preventScroll: true });
    view.scrollIntoView();
  });
  return view;
}

function instructions() {
  const making = steps(
    "Tap *+*, and add the action *Get Contents of URL*.",
    "Paste the URL. Tap the arrow beside it, and set *Method* to *POST*.",
    "Under *Headers*, add one. Paste the header's name as its *Key*, and its value as its *Text*.",
    "Give the shortcut a name and run it once. Allow it to connect when iOS asks.",
  );
  /** @type {(way: string, how: string) => HTMLElement} */
  const use = (way, how) => h("p.note", {}, h("strong", {}, way), " ", how);
  const uses = [
    use("Siri:", "say the shortcut's name."),
    use("A widget:", "add the Shortcuts widget to the Home Screen or the Lock Screen, and choose the shortcut."),
    use("The Watch:", "in the shortcut's details, switch on Show on Apple Watch."),
    note("The phone or the Watch must be on the home network."),
  ];
  return [
    section("In the Shortcuts app", h("div.card.form", {}, making)),
    section("Running it", h("div.card.form", {}, uses)),
  ];
}

export function shortcutsPage() {
  /** @type {Signal<Shortcut | undefined>} */
  const made = new Signal(undefined);
  const form = shortcutForm(async (wish) => {
    made.value = await api("POST", "/shortcuts", wish);
  });
  const about = "Choose what a shortcut should do, and copy its request into the Shortcuts app.";
  return [
    ...settingsHeader("Shortcuts"),
    h("div.section", {}, note(about), form),
    show(
      () => made.value,
      (shortcut) => shortcut && request(shortcut),
    ),
    ...instructions(),
  ];
}
