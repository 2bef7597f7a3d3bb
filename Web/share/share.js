/** The page that `hearthcast share` serves: it asks to watch, shows the screen, and reconnects by itself. */
import { preference } from "../lib/preferences.js";
import { effect } from "../lib/signals.js";
import { sleep } from "../lib/sleep.js";
import { connect, play } from "../lib/whep.js";
import { checkAdmission, exchange, Refusal, requestAdmission } from "./host.js";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const video = /** @type {HTMLVideoElement} */ (element("screen"));
const lowDelay = preference("lowDelay", false);
if (location.hash === "#low-delay") lowDelay.value = true;
/** Ends the present connection, which the next one then replaces. */
let hangUp = () => {};

/**
 * Covers the picture with a message, or uncovers it for null.
 * @param {string | null} message
 */
function say(message, code = "") {
  element("notice").hidden = message === null;
  element("controls").hidden = message !== null;
  element("code").hidden = !code;
  // A screen reader repeats whatever is written, changed or not.
  for (const [id, text] of Object.entries({ message: message ?? "", code })) {
    if (element(id).textContent !== text) element(id).textContent = text;
  }
}

async function waitForApproval() {
  for (;;) {
    const { state, code, screen } = (await checkAdmission()) ?? (await requestAdmission());
    document.title = screen;
    element("name").textContent = screen;
    if (state === "refused")
      throw new Refusal({ kind: "forbidden", message: "The screen's owner has not let you in." });
    if (state !== "waiting") return;
    say("Waiting for the screen's owner, who should see this code:", code);
    await sleep(250);
  }
}

/**
 * Shows the screen until the stream is over. A silent stream is kept for as long as the host may still have it.
 * @param {boolean} isLowDelay
 */
async function watch(isLowDelay) {
  const connection = await connect({ video: true, audio: true, exchange: (offer) => exchange(offer, isLowDelay) });
  hangUp = connection.close;
  if (isLowDelay !== lowDelay.value) return hangUp();
  play(video, connection.stream);
  element("sound").hidden = element("timing").hidden = connection.stream.getAudioTracks().length === 0;
  let received = 0;
  // Even a still screen sends twice a second.
  while (await Promise.race([connection.closed, sleep(1500).then(() => true)])) {
    const before = received;
    (await connection.peer.getStats()).forEach((entry) => {
      if (entry.type === "inbound-rtp" && entry.kind === "video") received = entry.packetsReceived;
    });
    if (received > before) continue;
    interrupt();
    const state = await checkAdmission().then(
      (admission) => admission?.state,
      () => "watching",
    );
    if (state !== "watching") connection.close();
  }
}

function interrupt() {
  say("The picture has stopped. Trying again…");
  video.requestVideoFrameCallback(showPicture);
}

function showPicture() {
  say(null);
  wakeControls();
}

async function keepWatching() {
  for (;;) {
    try {
      await waitForApproval();
      const isLowDelay = lowDelay.value;
      await watch(isLowDelay);
      if (isLowDelay !== lowDelay.value) continue;
    } catch (error) {
      if (error instanceof Refusal && ["forbidden", "unsupported"].includes(error.kind)) return say(error.message);
      if (error instanceof Refusal) {
        say(error.message);
        await sleep(3000);
        continue;
      }
    }
    video.srcObject = null;
    interrupt();
    await sleep(300);
  }
}

let restTimer = 0;
function wakeControls() {
  element("controls").classList.remove("resting");
  clearTimeout(restTimer);
  restTimer = setTimeout(() => element("controls").classList.add("resting"), 2500);
}

function showSoundState() {
  element("sound").textContent = video.muted ? "Turn sound on" : "Turn sound off";
}

addEventListener("pointermove", wakeControls);
addEventListener("pointerdown", wakeControls);
video.addEventListener("loadeddata", showPicture);
video.addEventListener("volumechange", showSoundState);
element("sound").addEventListener("click", () => {
  video.muted = !video.muted;
});
effect(() => {
  element("timing").textContent = lowDelay.value ? "Switch to lip sync" : "Switch to low delay";
});
element("timing").addEventListener("click", () => {
  lowDelay.value = !lowDelay.value;
  // The address must not undo the choice at a reload.
  history.replaceState(null, "", location.pathname);
  hangUp();
});
element("fullscreen").addEventListener("click", () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else if (document.fullscreenEnabled) document.documentElement.requestFullscreen();
  // An iPhone lets only a video fill its screen.
  else Reflect.get(video, "webkitEnterFullscreen")?.call(video);
});
keepWatching();
