// Captures this device's screen or camera. Browsers allow that only on a secure page.

/** @typedef {"screen" | "camera"} Source */

/** @type {Record<Source, MediaTrackConstraints>} */
const PICTURE = {
  screen: { frameRate: 60 },
  camera: { facingMode: "environment", width: 1280, height: 720, frameRate: 30 },
};
/** What a computer plays is not a voice. */
const SOUND = { echoCancellation: false, noiseSuppression: false, autoGainControl: false, channelCount: 2 };
/** A Roku HD decodes no more. */
const TV_SIZE = { width: 1920, height: 1080 };
/** A TV holds some frames back, and Chromium sends a still screen only once a second unless it has a minimum. */
const TV_FRAME_RATE = { min: 30, ideal: 30, max: 30 };

export const canCaptureScreen = Boolean(navigator.mediaDevices?.getDisplayMedia);
export const canCaptureCamera = Boolean(navigator.mediaDevices?.getUserMedia);

/**
 * Call it straight from a tap. The browser asks the user what to share.
 * @param {Source} source
 */
export async function capture(source) {
  const video = PICTURE[source];
  if (source === "camera") return navigator.mediaDevices.getUserMedia({ video });
  const options = { video, audio: SOUND, systemAudio: "include", surfaceSwitching: "include" };
  const stream = await navigator.mediaDevices.getDisplayMedia(options);
  for (const track of stream.getTracks()) track.contentHint = track.kind === "video" ? "detail" : "music";
  return stream;
}

/**
 * Makes the picture one that a TV can show without lag, or frees it again.
 * @param {MediaStream} stream
 * @param {Source} source
 * @param {boolean} isForTV
 */
export async function suitTV(stream, source, isForTV) {
  const [track] = stream.getVideoTracks();
  const usual = PICTURE[source];
  if (!isForTV) return track.applyConstraints(usual);
  const small = {
    ...usual,
    width: { ideal: /** @type {number | undefined} */ (usual.width), max: TV_SIZE.width },
    height: { ideal: /** @type {number | undefined} */ (usual.height), max: TV_SIZE.height },
  };
  // A browser or a camera may refuse the minimum.
  await track.applyConstraints({ ...small, frameRate: TV_FRAME_RATE }).catch(() => track.applyConstraints(small));
}
