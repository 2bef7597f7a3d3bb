// Sharing this device's screen or camera: the way to begin, and who watches.

import { canCaptureCamera, canCaptureScreen } from "../../lib/capture.js";
import { each, h, show } from "../../lib/dom.js";
import { dotted } from "../../lib/format.js";
import { Live } from "../../lib/live.js";
import { link } from "../../lib/router.js";
import { NOT_SERVED, secureAddress } from "../../lib/secure.js";
import { Signal } from "../../lib/signals.js";
import { share, sharingProblem, startSharing } from "../../state/sharing.js";
import { button, iconButton, settingToggle } from "../../ui/controls.js";
import { icon } from "../../ui/icons.js";
import { badge, note, notice, row, section } from "../../ui/parts.js";
import { hereName } from "../playing/here.js";
import { playerRows, showOnButton } from "./players.js";
import "./while-sharing.js";

/** @import { Source } from "../../lib/capture.js" */
/** @import { Share, Viewer } from "../../state/sharing.js" */

/** It is not remembered, so that no screen is open to everyone by oversight. */
const asksFirst = new Signal(true);

export function sharingSection() {
  const body = show(
    () => share.value?.id,
    () => (share.value ? whileSharing(share.value) : isSecureContext ? beginning() : wayToSecurePage()),
  );
  return h("div.sharing", {}, section("From this device", body));
}

function wayToSecurePage() {
  /** @type {Live<import("../../lib/secure.js").HTTPS>} */
  const https = new Live("/https");
  const port = () => https.value?.port;
  const href = () => secureAddress(port() ?? 0, link("screens"));
  return h(
    "div.card",
    {},
    note(
      "A browser shares a screen or a camera only from a secure page, and the hub has one. The browser warns about it until this device trusts the hub's certificate, and you can go on past the warning.",
    ),
    notice(() => (https.value && !port() ? NOT_SERVED : "")),
    h(
      "div.actions",
      {},
      h("a.button", { href, hidden: () => !port(), "data-primary": true }, icon("lock"), "Open the secure page"),
      h("a.button", { href: "/trust/" }, "Trust the certificate"),
    ),
  );
}

/** @param {Source} source */
async function begin(source) {
  try {
    await startSharing(source, { name: hereName.value, approvesAll: !asksFirst.value });
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    /** @type {Record<string, string>} */
    const reasons = {
      NotAllowedError: `Nothing is shared. If you did not cancel, allow the ${source === "screen" ? "browser to record the screen in the system's privacy settings" : "camera in the browser's settings for this page"}.`,
      NotFoundError: `The browser found no ${source}.`,
      NotReadableError: `The browser could not read the ${source}. Another program may be using it.`,
    };
    sharingProblem.value = reasons[error.name] ?? `The browser could not share the ${source}: ${error.message}`;
  }
}

function beginning() {
  const asking = settingToggle("Ask before anyone watches", asksFirst);
  const advice = canCaptureScreen
    ? "Send a screen, a window or a tab, with its sound where the browser gives it."
    : `This browser cannot capture its screen, as none on a phone or a tablet can.${canCaptureCamera ? " It can send its camera." : ""}`;
  return h(
    "div.card",
    {},
    notice(() => sharingProblem.value),
    note(advice),
    row({
      lead: badge("eye"),
      title: "Ask before anyone watches",
      detail: () => (asksFirst.value ? "You allow each viewer by a code" : "Everyone on the home network is let in"),
      controls: asking,
    }),
    h(
      "div.actions",
      {},
      canCaptureScreen && button("Share this screen", () => begin("screen"), { icon: "screen", primary: true }),
      canCaptureCamera &&
        button("Send the camera", () => begin("camera"), { icon: "video", primary: !canCaptureScreen }),
    ),
  );
}

/** @param {Viewer | undefined} viewer */
const warning = (viewer) => viewer !== undefined && viewer.transport !== "webrtc" && "not encrypted";

/** @param {Share} own */
function whileSharing(own) {
  const page = () => own.screen?.page;
  const hasSound = own.stream.getAudioTracks().length > 0;
  const players = playerRows(
    own.id,
    () => own.players,
    ({ code, delay }) => {
      const viewer = own.viewers.find((viewer) => viewer.code === code);
      return delay ? warning(viewer) : viewer?.state === "waiting" ? "Waiting for you" : "Starting…";
    },
  );
  return h(
    "div.card",
    {},
    // A screen's preview would show itself without end, and cost the time that encoding needs.
    own.source === "camera" && preview(own.stream),
    row({
      lead: badge(own.source === "camera" ? "video" : "screen", true),
      title: `You are sharing your ${own.source}`,
      detail: () => dotted(own.screen && `As ${own.screen.name}`, hasSound ? "with sound" : "without sound"),
    }),
    h(
      "p.note",
      { hidden: () => !page() },
      "Paired browsers find it under Screens. Guests open ",
      h("a", { href: page, target: "_blank", rel: "noopener" }, page),
    ),
    viewerRows(own),
    players,
    h(
      "div.actions",
      {},
      button("Stop sharing", () => own.stop(), { icon: "stop", primary: true }),
      showOnButton((player) => own.showOn(player)),
    ),
  );
}

/** @param {MediaStream} stream */
function preview(stream) {
  const video = h("video.preview", { autoplay: true, playsinline: true, "aria-label": "What the camera sends" });
  video.muted = true;
  video.srcObject = stream;
  return video;
}

/**
 * Those who have been let in, but for the players.
 * @param {Share} own
 */
function viewerRows(own) {
  const admitted = () =>
    own.viewers
      .filter(({ state }) => state === "approved" || state === "watching")
      .filter(({ code }) => !own.players.some((showing) => showing.code === code));
  return each(h("div"), admitted, (viewer) => {
    const standing = () => (viewer().state === "watching" ? "Watching" : "Allowed");
    return row({
      lead: badge("eye"),
      title: () => viewer().name,
      detail: () => dotted(standing(), viewer().address, viewer().isLight && "slow link", warning(viewer())),
      controls: iconButton(
        "close",
        () => `Remove ${viewer().name}`,
        () => own.decide(viewer(), false),
      ),
    });
  });
}
