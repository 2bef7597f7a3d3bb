// What sending and receiving by WebRTC have in common: one exchange of offer and answer, and the connection's end.

/**
 * Connects a peer whose transceivers have been added. It is closed if that fails, and when the page goes.
 * @param {RTCPeerConnection} peer
 * @param {(offer: string) => Promise<string>} exchange Takes the offer to the other side, and returns its answer.
 * @param {(offer: string) => string} [amend]
 * @returns {Promise<{closed: Promise<void>, close: () => void}>} `closed` settles when either side hangs up or the
 * link fails.
 */
export async function negotiate(peer, exchange, amend = (offer) => offer) {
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
    const offer = amend((await peer.createOffer()).sdp ?? "");
    await peer.setLocalDescription({ type: "offer", sdp: offer });
    await peer.setRemoteDescription({ type: "answer", sdp: await exchange(offer) });
  } catch (error) {
    close();
    throw error;
  }
  // The other side's goodbye shows only on the transport.
  const transport = peer.getReceivers()[0]?.transport;
  transport?.addEventListener("statechange", () => transport.state === "closed" && close());
  return { closed, close };
}
