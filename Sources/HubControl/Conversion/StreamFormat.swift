import MediaModel

/// A container that ffmpeg can write as a stream, without going back to finish its header. The names are saved.
enum StreamFormat: String, CaseIterable, Sendable {
    // Within each kind, in order of preference.
    case wav, flac, mp3, aac, ogg, l16
    case ts, mp4, mkv, webm
    case jpg

    struct Traits {
        let kind: MediaKind
        /// The names under which players list it, best first.
        let mimeTypes: [String]
        let muxer: [String]
        /// The codecs that are copied into it: those that players which take the container can be expected to decode.
        var copiedAudio: Set<String> = []
        var copiedVideo: Set<String> = []
        var audioEncoder: [String] = []
        var videoEncoder: [String] = []
    }

    private static let aacEncoder = ["aac", "-b:a", "256k"]
    private static let h264Encoder = [
        "libx264", "-preset", "veryfast", "-crf", "21", "-pix_fmt", "yuv420p", "-g", "50",
    ]

    var traits: Traits {
        switch self {
        case .wav: Traits(kind: .audio, mimeTypes: ["audio/wav"], muxer: ["s16le"], audioEncoder: ["pcm_s16le"])
        case .flac: Traits(kind: .audio, mimeTypes: ["audio/flac"], muxer: ["flac"], audioEncoder: ["flac"])
        case .l16: Traits(kind: .audio, mimeTypes: ["audio/L16"], muxer: ["s16be"], audioEncoder: ["pcm_s16be"])
        case .mp3:
            Traits(
                kind: .audio, mimeTypes: ["audio/mpeg"], muxer: ["mp3"], copiedAudio: ["mp3"],
                audioEncoder: ["libmp3lame", "-b:a", "320k"])
        case .aac:
            Traits(
                kind: .audio, mimeTypes: ["audio/aac"], muxer: ["adts"], copiedAudio: ["aac"],
                audioEncoder: Self.aacEncoder)
        case .ogg:
            Traits(
                kind: .audio, mimeTypes: ["audio/ogg"], muxer: ["ogg"], copiedAudio: ["vorbis"],
                audioEncoder: ["libvorbis", "-q:a", "7"])
        case .ts:
            Traits(
                kind: .video, mimeTypes: ["video/mp2t", "video/mpeg"], muxer: ["mpegts"],
                copiedAudio: ["aac", "ac3", "mp3", "mp2"], copiedVideo: ["h264", "hevc", "mpeg2video"],
                audioEncoder: Self.aacEncoder, videoEncoder: Self.h264Encoder)
        case .mp4:
            Traits(
                kind: .video, mimeTypes: ["video/mp4"],
                muxer: ["mp4", "-movflags", "frag_keyframe+empty_moov+default_base_moof", "-frag_duration", "500000"],
                copiedAudio: ["aac", "mp3"], copiedVideo: ["h264", "hevc"], audioEncoder: Self.aacEncoder,
                videoEncoder: Self.h264Encoder)
        case .mkv:
            Traits(
                kind: .video, mimeTypes: ["video/x-matroska"], muxer: ["matroska"], copiedAudio: ["aac", "ac3", "mp3"],
                copiedVideo: ["h264", "hevc"], audioEncoder: Self.aacEncoder, videoEncoder: Self.h264Encoder)
        case .webm:
            Traits(
                kind: .video, mimeTypes: ["video/webm"], muxer: ["webm"], copiedAudio: ["vorbis", "opus"],
                copiedVideo: ["vp8", "vp9"], audioEncoder: ["libvorbis"],
                videoEncoder: ["libvpx", "-deadline", "realtime", "-cpu-used", "8", "-b:v", "4M"])
        case .jpg:
            Traits(kind: .image, mimeTypes: ["image/jpeg"], muxer: ["mjpeg"], videoEncoder: ["mjpeg", "-q:v", "2"])
        }
    }
}
