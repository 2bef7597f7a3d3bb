import MediaModel

/// A container that ffmpeg can write as a stream, without going back to finish its header. The names are saved.
package enum StreamFormat: String, CaseIterable, Sendable {
    // Within each kind, in order of preference.
    case wav, flac, mp3, aac, ogg, l16, hlsAudio
    case ts, mp4, mkv, webm, hls, hlsMP4
    case jpg

    struct Traits {
        let kind: MediaKind
        /// The names under which players list it, best first.
        let mimeTypes: [String]
        let muxer: [String]
        /// The codecs that it can hold, and in which players look for them.
        var copiedAudio: Set<String> = []
        var copiedVideo: Set<String> = []
        /// What the others are encoded to, by the codecs' names.
        var audioCodec = "aac"
        var videoCodec = "h264"
    }

    package var fileExtension: String { isHLS ? "m3u8" : rawValue }
    package var isHLS: Bool { segments != nil }
    package var kind: MediaKind { traits.kind }

    var segments: PlayerProfile.Segments? {
        switch self {
        case .hls, .hlsAudio: .transportStream
        case .hlsMP4: .fragmentedMP4
        default: nil
        }
    }

    /// With `delay_moov`, the header waits for the first packets, which alone describe AC-3 and a broadcast's AAC.
    private static let fragmenting = "frag_keyframe+delay_moov+default_base_moof"
    /// Each frame of sound is a packet of its own, so that a segment ends alike whichever run made it.
    private static let segmentMuxer = ["mpegts", "-mpegts_copyts", "1", "-pes_payload_size", "0"]

    var traits: Traits {
        switch self {
        case .wav: Traits(kind: .audio, mimeTypes: ["audio/wav"], muxer: ["s16le"], audioCodec: "pcm_s16le")
        case .flac: Traits(kind: .audio, mimeTypes: ["audio/flac"], muxer: ["flac"], audioCodec: "flac")
        case .l16: Traits(kind: .audio, mimeTypes: ["audio/L16"], muxer: ["s16be"], audioCodec: "pcm_s16be")
        case .mp3:
            Traits(kind: .audio, mimeTypes: ["audio/mpeg"], muxer: ["mp3"], copiedAudio: ["mp3"], audioCodec: "mp3")
        case .aac: Traits(kind: .audio, mimeTypes: ["audio/aac"], muxer: ["adts"], copiedAudio: ["aac"])
        case .ogg:
            Traits(
                kind: .audio, mimeTypes: ["audio/ogg"], muxer: ["ogg"], copiedAudio: ["vorbis"], audioCodec: "vorbis")
        case .hlsAudio:
            Traits(kind: .audio, mimeTypes: [MIMEType.hls], muxer: Self.segmentMuxer, copiedAudio: ["aac", "mp3"])
        case .ts:
            Traits(
                kind: .video, mimeTypes: ["video/mp2t", "video/mpeg"], muxer: ["mpegts"],
                copiedAudio: ["aac", "ac3", "eac3", "dts", "mp3", "mp2"], copiedVideo: ["h264", "hevc", "mpeg2video"])
        case .mp4:
            Traits(
                kind: .video, mimeTypes: ["video/mp4"],
                muxer: ["mp4", "-movflags", Self.fragmenting, "-frag_duration", "500000"],
                // Firefox, for one, plays MP3 in fragments of MP4 in silence.
                copiedAudio: ["aac"], copiedVideo: ["h264", "hevc", "av1"])
        case .mkv:
            Traits(
                kind: .video, mimeTypes: ["video/x-matroska"], muxer: ["matroska"],
                copiedAudio: ["aac", "ac3", "eac3", "dts", "truehd", "mp3", "mp2", "flac", "opus", "vorbis"],
                copiedVideo: ["h264", "hevc", "av1", "vp8", "vp9", "mpeg2video"])
        case .webm:
            Traits(
                kind: .video, mimeTypes: ["video/webm"], muxer: ["webm"], copiedAudio: ["vorbis", "opus"],
                copiedVideo: ["vp8", "vp9"], audioCodec: "vorbis", videoCodec: "vp8")
        case .hls:
            Traits(
                kind: .video, mimeTypes: [MIMEType.hls], muxer: Self.segmentMuxer,
                copiedAudio: ["aac", "ac3", "eac3", "mp3"], copiedVideo: ["h264", "hevc"])
        case .hlsMP4:
            Traits(
                kind: .video, mimeTypes: [MIMEType.hls],
                muxer: [
                    "mp4", "-use_editlist", "0", "-strict", "experimental", "-movflags",
                    Self.fragmenting + "+frag_discont+negative_cts_offsets+skip_trailer",
                ],
                copiedAudio: ["aac", "ac3", "eac3", "opus", "flac"], copiedVideo: ["h264", "hevc", "vp9", "av1"])
        case .jpg: Traits(kind: .image, mimeTypes: ["image/jpeg"], muxer: [])
        }
    }
}
