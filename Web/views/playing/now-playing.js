// Now Playing: a page on a phone, and the second pane on larger screens.

import { h, show } from "../../lib/dom.js";
import { link } from "../../lib/router.js";
import { deviceWith } from "../../state/devices.js";
import { currentRoom, headline, roomName, statusOf, tvSoundIn } from "../../state/players.js";
import { button, iconButton } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { artwork, caption, emptyState, linkButton, notice, row } from "../../ui/parts.js";
import { chapterButton, chapterName, currentNames, currentOf, currentStar } from "./current.js";
import { playHere } from "./here.js";
import { groupButton, moveElsewhere, roomMenu, roomPicker } from "./rooms.js";
import { sleepButton } from "./sleep.js";
import { deliveryNote, trackButtons } from "./tracks.js";
import {
  cover,
  glow,
  hasMedia,
  playButton,
  scrubber,
  skipButton,
  storyTransport,
  transport,
  volumeControl,
} from "./transport.js";

/**
 * Builds a view of the room being controlled, and again when another is chosen.
 * @param {(id: string) => Node | Node[]} build
 */
export function inCurrentRoom(build) {
  const advice = "Switch on a TV or a speaker, or make this browser a player.";
  return show(
    () => currentRoom()?.id,
    (id) => (id ? build(id) : emptyState("speaker", "No player yet", advice, button("Play here", playHere))),
  );
}

/** @type {import("../../pages.js").View} */
export function nowPlaying(_query, isPane) {
  const name = !isPane && h("h1.unseen", {}, "Now Playing");
  const view = inCurrentRoom((id) => {
    const more = iconButton("more", "More for this room", () => roomMenu(id), {
      disabled: () => !deviceWith(id)?.online,
    });
    const body = show(
      () => ({ tv: tvSoundIn(id)?.tv, has: hasMedia(id) }),
      ({ tv, has }) => (tv ? tvSound(id, tv) : has ? details(id) : silence(id)),
    );
    const problem = () => tvSoundIn(id)?.warning ?? statusOf(id)?.problem;
    return [glow(id), h("header", {}, roomPicker(), groupButton(id), more), notice(problem), body];
  });
  return h("div.now-playing", {}, name, view);
}

/** @param {string} id */
function silence(id) {
  const words = show(
    () => deviceWith(id)?.online,
    (isOnline) =>
      isOnline
        ? emptyState("audio", "All quiet", "Pick something to play here.", linkButton("Open the library", "library"))
        : emptyState("speaker", "This room is away", "Switch it on, or choose another room."),
  );
  return [words, volumeControl(id)];
}

/** @param {string} id */
function details(id) {
  const next = show(
    () => statusOf(id)?.next,
    (track) =>
      track &&
      row({
        lead: artwork(track.artwork, track.kind, track.title),
        title: track.title,
        detail: "Up next",
        href: link("queue"),
      }),
  );
  const footer = h(
    "div.actions",
    {},
    button("Move", () => moveElsewhere(id), { icon: "move" }),
    linkButton("Queue", "queue", "queue"),
    sleepButton(id),
  );
  const current = currentOf(id);
  const controls = show(
    () => statusOf(id)?.kind === "video" || Boolean(current()?.resumes),
    (isStory) => (isStory ? storyTransport : transport)(id),
  );
  const chapters = show(
    () => current()?.chapters ?? [],
    (all) => all.length > 1 && chapterButton(id, all),
  );
  return deck(
    id,
    [heading(id, currentNames(id, current)), currentStar(id, current)],
    scrubber(id, chapterName(id, current)),
    controls,
    volumeControl(id),
    h("div.actions.menus", {}, chapters, trackButtons(id)),
    footer,
    deliveryNote(id),
    h("div.up-next", {}, next),
  );
}

/**
 * A TV's sound has no position and no queue.
 * @param {string} id
 * @param {string} tv
 */
function tvSound(id, tv) {
  const open = async () => (await import("../remote/headphones.js")).headphonesMenu(tv);
  const menu = button("Rooms and lip sync", open, { icon: "headphones" });
  const stop = h("div.transport", {}, playButton(id, { primary: true }));
  return deck(id, [heading(id, () => headline(id).detail)], stop, volumeControl(id), h("div.actions", {}, menu));
}

/**
 * @param {string} id
 * @param {import("../../lib/dom.js").Child} detail
 */
function heading(id, detail) {
  return h(
    "div.words",
    {},
    h("h2", {}, () => headline(id).title),
    h("p.detail", {}, detail),
  );
}

/**
 * The cover and the title, over some controls.
 * @param {string} id
 * @param {Node[]} title
 * @param {...Node} controls
 */
function deck(id, title, ...controls) {
  const look = { "data-state": () => statusOf(id)?.state, "data-kind": () => statusOf(id)?.kind };
  return [h("div.cover", look, h("div", {}, cover(id))), h("div.deck", {}, h("header", {}, title), controls)];
}

/** The strip above the tabs on a phone, which opens Now Playing. */
export function playerBar() {
  return show(
    () => currentRoom()?.id,
    (id) => {
      if (!id) return;
      const room = [icon("speaker"), () => roomName(id)];
      const words = caption(() => headline(id).title, h("span.room", {}, room));
      const open = h("a.row-main", { href: link("playing") }, cover(id), words);
      const attributes = { "aria-label": "Now Playing" };
      return h("section.player-bar", attributes, glow(id), open, playButton(id), skipButton(id, "next"));
    },
  );
}
