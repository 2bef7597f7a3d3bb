// The page that offers the hub's certificate. It needs no pairing.

import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { browserKind } from "../lib/format.js";
import { NOT_SERVED, secureAddress } from "../lib/secure.js";
import { notice } from "../ui/parts.js";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} problem */
const complain = (problem) => element("problem").append(notice(() => problem));

function openOwnSteps() {
  const { browser, system = "" } = browserKind();
  const isPhone = ["iPhone", "iPad", "Android"].includes(system);
  const steps = document.querySelector(`[data-for~="${browser === "Firefox" && !isPhone ? browser : system}"]`);
  if (!steps) return;
  steps.setAttribute("open", "");
  steps.querySelector(".button")?.setAttribute("data-primary", "");
  element("systems").prepend(steps);
}

/** @param {import("../lib/secure.js").HTTPS} https */
function describe({ port, fingerprint }) {
  // It breaks only between groups of eight bytes.
  const groups = fingerprint.match(/.{1,24}/g) ?? [];
  element("fingerprint").append(...groups.map((group) => h("span", {}, group)));
  if (!port) return complain(NOT_SERVED);
  element("onward").append(h("a.button", { href: secureAddress(port), "data-primary": true }, "Open the secure page"));
}

openOwnSteps();
api("GET", "/https").then(describe, (error) => complain(error.words));
