// What this browser decodes, in the words that the hub's planner uses.

const TYPES = `audio/mpeg audio/mp4 audio/aac audio/flac audio/ogg audio/wav audio/webm
  video/mp4 video/quicktime video/webm video/ogg application/vnd.apple.mpegurl`.split(/\s+/);

/** A track of this type is a shared screen, which comes by WebRTC. */
export const SCREEN_TYPE = "application/sdp";
const SCREEN_TYPES = "RTCPeerConnection" in window ? [SCREEN_TYPE] : [];

/** Codecs by ffmpeg's names: each one's name in a MIME type, and in the header of an MP4. */
export const MP4_CODECS = {
  h264: { name: "avc1.640028", box: "avcC" },
  hevc: { name: "hvc1.1.6.L120.90", box: "hvcC" },
  vp9: { name: "vp09.00.40.08", box: "vpcC" },
  av1: { name: "av01.0.08M.08", box: "av1C" },
  aac: { name: "mp4a.40.2", box: "esds" },
  ac3: { name: "ac-3", box: "dac3" },
  eac3: { name: "ec-3", box: "dec3" },
  opus: { name: "opus", box: "dOps" },
  flac: { name: "flac", box: "dfLa" },
};

/** The codecs that never come through Media Source Extensions, and those of 10 bits. */
const OTHER_CODECS = {
  "hevc-10": 'video/mp4; codecs="hvc1.2.4.L120.90"',
  "vp9-10": 'video/webm; codecs="vp09.02.40.10"',
  "av1-10": 'video/mp4; codecs="av01.0.08M.10"',
  vp8: 'video/webm; codecs="vp8"',
  theora: 'video/ogg; codecs="theora"',
  alac: 'audio/mp4; codecs="alac"',
  mp3: "audio/mpeg",
  vorbis: 'audio/ogg; codecs="vorbis"',
  pcm: "audio/wav",
};

/** Apple's browsers play HLS by themselves, and an iPhone has no other way. */
export const usesMediaSource = "MediaSource" in window && !navigator.vendor.startsWith("Apple");

/** @param {HTMLVideoElement} video */
export function formatsOf(video) {
  const plays = (/** @type {string} */ type) => video.canPlayType(type) !== "";
  const playsInMP4 = (/** @type {string} */ name) => {
    const type = `video/mp4; codecs="${name}"`;
    return usesMediaSource ? MediaSource.isTypeSupported(type) : plays(type);
  };
  return {
    types: [...TYPES.filter(plays), "image/jpeg", "image/png", "image/webp", "image/gif", ...SCREEN_TYPES],
    codecs: [
      ...Object.entries(MP4_CODECS).filter(([, { name }]) => playsInMP4(name)),
      ...Object.entries(OTHER_CODECS).filter(([, type]) => plays(type)),
    ].map(([codec]) => codec),
    showsHDR: matchMedia("(dynamic-range: high)").matches,
    hasMediaSource: usesMediaSource,
  };
}
