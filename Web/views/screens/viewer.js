// Watches a screen that the hub relays.

import { api, path } from "../../lib/api.js";
import { onEvent } from "../../lib/connection.js";
import { h, show, when } from "../../lib/dom.js";
import { preference } from "../../lib/preferences.js";
import { link } from "../../lib/router.js";
import { effect, onCleanup, Signal } from "../../lib/signals.js";
import { connect, play } from "../../lib/whep.js";
import { deviceWith } from "../../state/devices.js";
import { screens, showScreenOn } from "../../state/sharing.js";
import { button, settingToggle } from "../../ui/controls.js";
import { badge, breadcrumbs, emptyState, note, pageHeader, row, spinner } from "../../ui/parts.js";
import { toast } from "../../ui/toast.js";
import { playerRows, showOnButton } from "./players.js";

/** @import { Connection } from "../../lib/whep.js" */

/** The hub gives a code even to a browser that is let in already, whose picture comes within this time. */
const FIRST_PICTURE = 700;

const lowDelay = preference("lowDelay", false);

/** @param {{message: string, hint?: string}} error */
const wordsOf = ({ message, hint }) => `${message} ${hint ?? ""}`;

/** @param {string} id */
export function viewerPage(id) {
  const screen = () => screens.value?.find((screen) => screen.id === id);
  const attempts = new Signal(0);
  const retry = () => {
    attempts.value += 1;
  };
  const showOn = when(
    () => screen()?.isReceived,
    () => showOnButton(showOnPlayer(id)),
  );
  const players = playerRows(
    id,
    () => screen()?.players ?? [],
    ({ code, delay }) => !delay && `Waiting for the screen's owner to approve ${code}`,
  );
  return [
    breadcrumbs([{ title: "Screens", href: link("screens") }]),
    pageHeader(() => deviceWith(id)?.name ?? "Screen", showOn),
    show(
      () => attempts.value,
      () => viewer(id, () => screen()?.isReceived, retry),
    ),
    h("div.card.watching", { hidden: () => !screen()?.players.length }, players),
  ];
}

/**
 * Makes the function that asks for a player, and tells of a refusal for as long as the view lasts.
 * @param {string} id
 */
function showOnPlayer(id) {
  const codes = new Set();
  onEvent("screen", ({ id: about, code, error }) => {
    if (about === id && codes.delete(code)) toast(error.message, { hint: error.hint, isError: true });
  });
  return async (/** @type {string} */ player) => {
    const showing = await showScreenOn(id, player);
    codes.add(showing.code);
    return showing;
  };
}

/**
 * @param {string} id
 * @param {() => boolean | undefined} isReceived
 * @param {() => void} retry
 */
function viewer(id, isReceived, retry) {
  /** @type {Signal<"connecting" | "waiting" | "showing">} */
  const stage = new Signal("connecting");
  const [code, problem, hasSound] = [new Signal(""), new Signal(""), new Signal(false)];
  const video = h("video.screen", {
    playsinline: true,
    controls: true,
    "aria-label": "The shared screen",
    "data-waiting": () => stage.value !== "showing" || problem.value !== "",
    onloadeddata: () => {
      stage.value = "showing";
    },
  });

  /** @type {Connection | undefined} */
  let current;
  let hasLeft = false;
  /** @param {boolean} isLowDelay */
  const watch = async (isLowDelay) => {
    const old = current;
    current = undefined;
    /** @param {string} offer */
    const exchange = async (offer) => {
      const reply = await api("POST", path`/screens/${id}/watch`, { offer, lowDelay: isLowDelay });
      setTimeout(() => {
        if (stage.value === "connecting") stage.value = "waiting";
      }, FIRST_PICTURE);
      code.value = reply.code;
      return reply.answer;
    };
    const connection = await connect({ video: true, audio: true, exchange }).finally(old?.close);
    if (hasLeft) return connection.close();
    current = connection;
    hasSound.value = connection.stream.getAudioTracks().length > 0;
    play(video, connection.stream);
    connection.closed.then(() => {
      if (current === connection) problem.value ||= "The screen is no longer being shared with this browser.";
    });
  };
  let turn = Promise.resolve();
  effect(() => {
    const isLowDelay = lowDelay.value;
    turn = turn
      .then(() => (hasLeft ? undefined : watch(isLowDelay)))
      .catch((error) => {
        problem.value ||= wordsOf(error);
      });
  });
  onCleanup(() => {
    hasLeft = true;
    current?.close();
  });
  onEvent("screen", (news) => {
    if (news.id === id && news.code === code.value && stage.value !== "showing") problem.value = wordsOf(news.error);
  });

  const status = show(
    () => ({ now: stage.value, words: problem.value, isBeamRoom: isReceived() === false }),
    ({ now, words, isBeamRoom }) => {
      if (words) return emptyState("screen", "No picture", words, button("Try again", retry));
      if (now === "showing") {
        return isBeamRoom ? note("BeamRoom does not encrypt the picture on its way to the hub.") : timing(hasSound);
      }
      if (now === "connecting") return spinner();
      const advice = "Ask the screen's owner to approve this code.";
      const digits = h("output.code", {}, () => code.value);
      return emptyState("screen", "Waiting for approval", advice, digits);
    },
  );
  return [video, status];
}

/** @param {Signal<boolean>} hasSound */
function timing(hasSound) {
  const controls = settingToggle("Low delay", lowDelay);
  const detail = () =>
    lowDelay.value
      ? "The picture comes at once, ahead of the sound"
      : "Off for lip sync: the picture waits for the sound";
  return h(
    "div.card.watching",
    { hidden: () => !hasSound.value },
    row({ lead: badge("forward"), title: "Low delay", detail, controls }),
  );
}
