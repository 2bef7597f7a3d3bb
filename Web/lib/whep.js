/**
 * Receives picture and sound by WebRTC, with one exchange of offer and answer as in WHEP.
 * The sender is always reachable on the home network, so no STUN server is asked and no candidates are sent.
 */

import { negotiate } from "./peer.js";

/**
 * @typedef {object} Connection
 * @property {MediaStream} stream What arrives. Give it to a media element.
 * @property {RTCPeerConnection} peer For statistics.
 * @property {Promise<void>} closed Settles when either side hangs up or the link fails.
 * @property {() => void} close
 */

/**
 * @param {object} options
 * @param {boolean} [options.video]
 * @param {boolean} [options.audio]
 * @param {(offer: string) => Promise<string>} options.exchange Takes the offer to the sender, and returns its answer.
 * @returns {Promise<Connection>}
 */
export async function connect({ video = false, audio = false, exchange }) {
  const peer = new RTCPeerConnection({ bundlePolicy: "max-bundle" });
  if (video) peer.addTransceiver("video", { direction: "recvonly" });
  if (audio) peer.addTransceiver("audio", { direction: "recvonly" });
  const stream = new MediaStream();
  peer.addEventListener("track", ({ track }) => stream.addTrack(track));

  return { stream, peer, ...(await negotiate(peer, exchange, withStereo)) };
}

/**
 * Most browsers allow sound only after a click on the page. Without one, this plays muted.
 * @param {HTMLVideoElement} video
 * @param {MediaStream} stream
 */
export function play(video, stream) {
  video.srcObject = stream;
  video.play().catch((error) => {
    if (error.name !== "NotAllowedError") return;
    video.muted = true;
    video.play().catch(() => {});
  });
}

/**
 * Chromium mixes Opus down to mono unless its own offer asks for stereo.
 * @param {string} sdp
 */
function withStereo(sdp) {
  return sdp.includes("stereo=1") ? sdp : sdp.replace("useinbandfec=1", "useinbandfec=1;stereo=1");
}
