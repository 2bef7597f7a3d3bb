// Sends picture and sound to the hub by WHIP (RFC 9725). The hub is ICE-lite, so no candidates are sent.

import { ApiError, noAnswer, query, ROOT } from "./api.js";
import { negotiate } from "./peer.js";

/**
 * @typedef {object} Publication
 * @property {string} id The screen's, among the hub's devices.
 * @property {Promise<void>} closed Settles when either side hangs up or the link fails.
 * @property {() => void} close
 */

const DEADLINE = 15_000;
const VIDEO = { maxBitrate: 20e6, maxFramerate: 60 };
/**
 * What is added to each codec's parameters in the answer. Chromium would otherwise begin at 300 kbit/s, with seconds
 * of blurred and late frames, and send its sound as speech, in mono.
 * @type {Record<string, Record<string, number>>}
 */
const PARAMETERS = {
  h264: { "x-google-start-bitrate": 10_000 },
  vp8: { "x-google-start-bitrate": 10_000 },
  opus: { stereo: 1, maxaveragebitrate: 128_000 },
};

/** @param {string} answer */
function tuned(answer) {
  let sdp = answer;
  for (const [mapping, type, codec] of answer.matchAll(/^a=rtpmap:(\d+) (\w+).*/gm)) {
    const line = new RegExp(`^a=fmtp:${type} (.*)`, "m").exec(sdp);
    const added = Object.entries(PARAMETERS[codec.toLowerCase()] ?? {})
      .filter(([name]) => !line?.[1].split(/; */).some((given) => given.startsWith(`${name}=`)))
      .map(([name, value]) => `${name}=${value}`)
      .join(";");
    if (!added) continue;
    sdp = line ? sdp.replace(line[0], `$&;${added}`) : sdp.replace(mapping, `$&\r\na=fmtp:${type} ${added}`);
  }
  return sdp;
}

/**
 * @param {MediaStream} stream One video track, and at most one of sound.
 * @param {{name: string, approvesAll: boolean}} options
 * @returns {Promise<Publication>}
 */
export async function publish(stream, { name, approvesAll }) {
  const peer = new RTCPeerConnection({ bundlePolicy: "max-bundle" });
  const [[picture], [sound]] = [stream.getVideoTracks(), stream.getAudioTracks()];
  const { sender } = peer.addTransceiver(picture, { direction: "sendonly", streams: [stream], sendEncodings: [VIDEO] });
  if (sound) peer.addTransceiver(sound, { direction: "sendonly", streams: [stream] });

  let session = "";
  const end = () => {
    removeEventListener("pagehide", end);
    if (session) fetch(session, { method: "DELETE", keepalive: true }).catch(() => {});
    session = "";
  };
  /** @param {string} offer */
  const exchange = async (offer) => {
    const response = await fetch(`${ROOT}/whip${query({ name, approve: approvesAll ? "all" : undefined })}`, {
      method: "POST",
      headers: { "Content-Type": "application/sdp" },
      body: offer,
      signal: AbortSignal.timeout(DEADLINE),
    }).catch(() => Promise.reject(noAnswer()));
    if (!response.ok) throw new ApiError((await response.json()).error ?? {});
    session = response.headers.get("Location") ?? "";
    return tuned(await response.text());
  };
  addEventListener("pagehide", end);
  const { closed, close } = await negotiate(peer, exchange).catch((error) => {
    end();
    throw error;
  });
  closed.then(end);
  // Text must stay sharp, so a slow link or machine costs frames. Not every browser takes this.
  sender.setParameters({ ...sender.getParameters(), degradationPreference: "maintain-resolution" }).catch(() => {});
  return { id: decodeURIComponent(session.split("/").at(-1) ?? ""), closed, close };
}
