/**
 * Receives picture and sound by WebRTC, with one exchange of offer and answer as in WHEP.
 * The sender is always reachable on the home network, so no STUN server is asked and no candidates are sent.
 */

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

  let close = () => peer.close();
  /** @type {Promise<void>} */
  const closed = new Promise((resolve) => {
    close = () => {
      peer.close();
      removeEventListener("pagehide", close);
      resolve();
    };
  });
  addEventListener("pagehide", close);
  peer.addEventListener("connectionstatechange", () => peer.connectionState === "failed" && close());

  try {
    const offer = withStereo((await peer.createOffer()).sdp ?? "");
    await peer.setLocalDescription({ type: "offer", sdp: offer });
    await peer.setRemoteDescription({ type: "answer", sdp: await exchange(offer) });
  } catch (error) {
    close();
    throw error;
  }
  // The sender's goodbye shows only on the transport.
  const transport = peer.getReceivers()[0]?.transport;
  transport?.addEventListener("statechange", () => transport.state === "closed" && close());
  return { stream, peer, closed, close };
}

/**
 * Chromium mixes Opus down to mono unless its own offer asks for stereo.
 * @param {string} sdp
 */
function withStereo(sdp) {
  return sdp.includes("stereo=1") ? sdp : sdp.replace("useinbandfec=1", "useinbandfec=1;stereo=1");
}
