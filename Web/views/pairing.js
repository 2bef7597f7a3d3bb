// The way in: pairing by a link or a typed code, and what shows while the hub is away.

import { ApiError, api } from "../lib/api.js";
import { connect, connection, session } from "../lib/connection.js";
import { h, show } from "../lib/dom.js";
import { browserName } from "../lib/format.js";
import { Signal } from "../lib/signals.js";
import { note, notice } from "../ui/parts.js";

const problem = new Signal("");

/** @param {string} code */
async function pair(code) {
  problem.value = "";
  try {
    await api("POST", "/pair", { code, name: browserName() });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    problem.value = error.words;
  }
}

/** Uses the secret of a pairing link, if the page was opened by one, and connects. */
async function enter() {
  const secret = /^#pair=(.+)/.exec(location.hash)?.[1];
  if (secret) {
    history.replaceState(null, "", location.pathname);
    // A browser that is paired already leaves the link for another, and is not listed twice.
    await api("GET", "/hub").catch(() => pair(secret));
  }
  await connect();
}

/** @param {...Node} content */
function doorway(...content) {
  return h("main.pairing", {}, h("img", { src: "/icons/icon.svg", alt: "", width: 88, height: 88 }), content);
}

function pairingForm() {
  const code = h("input.field", {
    "aria-label": "Pairing code",
    placeholder: "Pairing code",
    autocomplete: "one-time-code",
    inputmode: "numeric",
    required: true,
  });
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    await pair(code.value.trim());
    await connect();
  };
  return doorway(
    h("h1", {}, "Welcome home"),
    note("For a code, run `hearthcast pair` on the hub's machine, or open Settings in a paired browser."),
    h("form.form", { onsubmit }, code, h("button.button", { type: "submit", "data-primary": true }, "Pair")),
    notice(() => problem.value),
  );
}

/**
 * Shows `app` once this browser is paired and has reached the hub.
 * @param {() => Node} app
 */
export function start(app) {
  const stage = () => {
    if (connection.value === "unpaired") return "unpaired";
    return session.value > 0 ? "inside" : connection.value;
  };
  const away = () => (stage() === "inside" && connection.value === "away" ? "The hub is away. Reconnecting…" : "");
  document.body.prepend(
    h("div.away", { role: "status" }, away),
    show(stage, (now) => {
      if (now === "inside") return app();
      if (now === "unpaired") return pairingForm();
      const advice = "Start it with `hearthcast serve`, and check that this device is on the home network.";
      return now === "away" && doorway(h("h1", {}, "The hub is away"), note(advice));
    }),
  );
  // A link may also be opened in a tab that already shows the app.
  addEventListener("popstate", () => location.hash.startsWith("#pair=") && enter());
  enter();
}
