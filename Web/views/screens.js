// The screens that are being shared in the home, and a viewer for those that the hub relays.

import { api, path } from "../lib/api.js";
import { onEvent } from "../lib/connection.js";
import { each, h, show } from "../lib/dom.js";
import { Live } from "../lib/live.js";
import { link } from "../lib/router.js";
import { onCleanup, Signal } from "../lib/signals.js";
import { connect } from "../lib/whep.js";
import { can, deviceWith } from "../state/devices.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { breadcrumbs, caption, emptyState, note, pageHeader } from "../ui/parts.js";

/** @typedef {{id: string, name: string, address: string, page?: string}} Screen */

/** @param {Record<string, string | undefined>} query */
export function screensPage({ id }) {
  if (id) {
    const attempts = new Signal(0);
    const retry = () => {
      attempts.value += 1;
    };
    return [
      breadcrumbs([{ title: "Screens", href: link("screens") }]),
      pageHeader(() => deviceWith(id)?.name ?? "Screen"),
      show(
        () => attempts.value,
        () => viewer(id, retry),
      ),
    ];
  }
  /** @type {Live<Screen[]>} */
  const screens = new Live("/screens", ["device", "device-removed"]);
  const advice = "Run `hearthcast share` on a computer, or start a broadcast in BeamRoom on an iPhone.";
  return [
    pageHeader("Screens"),
    each(h("div.rooms"), () => screens.value ?? [], card),
    show(
      () => screens.value?.length === 0,
      (isEmpty) => isEmpty && emptyState("screen", "No screen is being shared", advice),
    ),
  ];
}

/** @param {() => Screen} screen */
function card(screen) {
  // A host's own page has encryption and sound, so it comes before the hub's relay.
  const page = () => (screen().page?.startsWith("http://") ? screen().page : undefined);
  const href = () => page() ?? (can(screen().id, "watch") && link("screens", { id: screen().id }));
  const attributes = {
    href,
    target: () => page() && "_blank",
    rel: "noopener",
  };
  const words = caption(
    () => screen().name,
    () => (page() ? `${screen().address} · opens in a new tab` : screen().address),
  );
  const badge = h("span.badge", { "data-on": true }, icon("screen"));
  const tag = h("span.tag", { hidden: () => !href() }, "Watch");
  return h("article.room-card", {}, h("a.room-link", attributes, badge, words, tag));
}

/**
 * @param {string} id
 * @param {() => void} retry
 */
function viewer(id, retry) {
  /** @type {Signal<{code?: string, isShowing?: boolean, problem?: string}>} */
  const state = new Signal({});
  /** @param {string} problem The first that is told is the cause. */
  const fail = (problem) => {
    state.value = { problem: state.value.problem ?? problem };
  };
  const video = h("video.screen", {
    autoplay: true,
    playsinline: true,
    controls: true,
    "aria-label": "The shared screen",
    "data-waiting": () => !state.value.isShowing,
    onloadeddata: () => {
      state.value = { isShowing: true };
    },
  });
  video.muted = true;

  /** @param {string} offer */
  const exchange = async (offer) => {
    const { answer, code } = await api("POST", path`/screens/${id}/watch`, { offer });
    state.value = { code };
    return answer;
  };
  const connection = connect({ video: true, exchange });
  connection.then(
    async ({ stream, closed }) => {
      video.srcObject = stream;
      await closed;
      fail("The screen is no longer being shared with this browser.");
    },
    (error) => fail(`${error.message} ${error.hint ?? ""}`),
  );
  onCleanup(() =>
    connection.then(
      ({ close }) => close(),
      () => {},
    ),
  );
  onEvent("screen", ({ id: about, error }) => {
    if (about === id && !state.value.isShowing) state.value = { problem: `${error.message} ${error.hint ?? ""}` };
  });

  const status = show(
    () => state.value,
    ({ code, isShowing, problem }) => {
      if (problem) return emptyState("screen", "No picture", problem, button("Try again", retry));
      if (isShowing) return note("BeamRoom does not encrypt the picture on its way to the hub.");
      const advice = "Ask the screen's owner to approve this code.";
      return code && emptyState("screen", "Waiting for approval", advice, h("output.code", {}, code));
    },
  );
  return [video, status];
}
