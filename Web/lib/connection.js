// The one event stream from the hub, and whether it is alive.

import { ApiError, api, RETRY, ROOT, SILENCE } from "./api.js";
import { listenTo } from "./dom.js";
import { onCleanup, Signal } from "./signals.js";

/** @type {Signal<"starting" | "live" | "away" | "unpaired">} */
export const connection = new Signal("starting");
/** Counts connections. Events were missed before each, so whoever holds state reads it again. */
export const session = new Signal(0);
export const hub = new Signal({ name: "Hearthcast", version: "" });

const events = new EventTarget();
const names = new Set(["heartbeat"]);
/** @type {EventSource | undefined} */
let source;
let timer = 0;
let attempt = 0;
let backgroundUses = 0;

/** @param {MessageEvent} event */
function receive(event) {
  after(SILENCE, lose);
  events.dispatchEvent(new CustomEvent(event.type, { detail: JSON.parse(event.data) }));
}

/**
 * @param {number} delay
 * @param {() => void} action Replaces whatever was planned.
 */
function after(delay, action) {
  clearTimeout(timer);
  timer = setTimeout(action, delay);
}

function hangUp() {
  attempt += 1;
  clearTimeout(timer);
  source?.close();
  source = undefined;
}

function lose() {
  hangUp();
  connection.value = "away";
  after(RETRY, connect);
}

export async function connect() {
  hangUp();
  const mine = attempt;
  after(SILENCE / 2, lose);
  // An event stream does not tell why it was refused, so an ordinary request goes first.
  const reply = await api("GET", "/hub").catch((error) => error);
  if (mine !== attempt) return;
  if (reply instanceof ApiError) {
    if (reply.kind !== "unpaired") return lose();
    hangUp();
    connection.value = "unpaired";
    return;
  }
  hub.value = reply;
  source = new EventSource(`${ROOT}/events`);
  for (const name of names) source.addEventListener(name, receive);
  source.onopen = () => {
    session.value += 1;
    connection.value = "live";
  };
  source.onerror = () => {
    hangUp();
    after(RETRY / 5, connect);
  };
}

/**
 * Hears one kind of event for as long as the calling view lasts.
 * @param {string} name
 * @param {(data: any) => unknown} listener
 */
export function onEvent(name, listener) {
  names.add(name);
  source?.addEventListener(name, receive);
  listenTo(events, name, (event) => listener(event.detail));
}

/** Keeps events coming while the page is hidden, for as long as the calling effect lasts. */
export function stayConnected() {
  backgroundUses += 1;
  onCleanup(() => {
    backgroundUses -= 1;
  });
}

// A browser has six connections to a host for all its tabs together, so hidden tabs give theirs up.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) connect();
  else if (backgroundUses === 0) hangUp();
});
addEventListener("online", connect);
