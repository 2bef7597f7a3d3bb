import HearthBase
import MediaModel

/// The arguments that make ffmpeg carry out a conversion. They hold from version 5.1 to 7.1.
struct FFmpegCall {
    /// HLS's timestamps are the film's plus this, since those of decoding begin before zero.
    static let timestampOffset = 10.0
    /// The seconds between the key frames of an encoded picture.
    static let keyframeInterval = 2.0
    /// ffmpeg aims a little before the time that it is given, and would miss a key frame that lies just there.
    private static let seekMargin = 0.2

    private static let audioEncoders = [
        "aac": ["aac", "-b:a", "256k"], "mp3": ["libmp3lame", "-b:a", "320k"], "vorbis": ["libvorbis", "-q:a", "7"],
        "flac": ["flac", "-sample_fmt", "s16"],
    ]

    private let conversion: Conversion
    private let encoder: H264Encoder
    private let start: Double

    /// - Parameter start: In seconds. A picture that is copied begins at the key frame before.
    init(_ conversion: Conversion, from start: Double, encoder: H264Encoder) {
        self.conversion = conversion
        self.encoder = encoder
        self.start = start
    }

    /// What goes before the input.
    var reading: [String] {
        var arguments = ["-fflags", "+genpts"] + (conversion.encodesVideo ? encoder.setUp : [])
        // ffmpeg would first decode seven frames, only to learn that they are in order.
        if copiesPicture, conversion.isPictureInOrder { arguments += ["-skip_frame:v", "all"] }
        // Without an offset of some kind, ffmpeg 5 moves a broadcast's start to that of the streams in use.
        if conversion.format.isHLS { arguments += ["-itsoffset", "1us"] }
        // ffmpeg 7's own decoder plays stereo Speex at half its speed.
        if conversion.audio?.codec == "speex" { arguments += ["-c:a", "libspeex"] }
        // The streams pass a jump of the clock one after the other, and by default ffmpeg would allow for it twice.
        if conversion.readsFromStart { arguments += ["-dts_delta_threshold", "1"] }
        guard seeksInput else { return arguments }
        return arguments + (copiesPicture ? ["-noaccurate_seek"] : []) + ["-ss", Self.time(origin)]
    }

    var output: [String] {
        var arguments = useOfAllStreams + streams + ["-map_chapters", "-1", "-max_muxing_queue_size", "4096"]
        if !seeksInput, origin > 0, !conversion.isStill { arguments += ["-ss", Self.time(origin)] }
        if conversion.format.isHLS {
            let offset = Self.time(origin + Self.timestampOffset)
            arguments += ["-output_ts_offset", offset, "-avoid_negative_ts", "disabled"]
        }
        return arguments + ["-f"] + conversion.format.traits.muxer
    }

    /// Which streams are taken, and what is done to each.
    var streams: [String] { (conversion.format.kind == .video ? picture : []) + sound }

    /// ffmpeg 7 always moves a broadcast's start to that of the streams in use. An output of no length uses them all.
    private var useOfAllStreams: [String] {
        guard conversion.format.isHLS, conversion.isBroadcast else { return [] }
        return ["-map", "0:u", "-sn", "-dn", "-c", "copy", "-t", "0", "-f", "null", "-"]
    }

    private var copiesPicture: Bool { conversion.format.kind == .video && conversion.copiesVideo }
    private var seeksInput: Bool { start > 0 && !conversion.readsFromStart && !conversion.isStill }

    /// The time in the source that ffmpeg counts from.
    private var origin: Double {
        guard start > 0, copiesPicture else { return start }
        return max(0, conversion.readsFromStart ? start - 1 : start + Self.seekMargin)
    }

    private var sound: [String] {
        guard conversion.audio != nil || conversion.video == nil && !conversion.isStill else { return [] }
        let traits = conversion.format.traits
        let map = ["-map", conversion.audio?.index.map { "0:\($0)" } ?? "0:a:0?", "-c:a"]
        guard !conversion.copiesAudio else {
            let needsUnframing = conversion.hasFramedAAC && traits.muxer.first == "mp4"
            return map + ["copy"] + (needsUnframing ? ["-bsf:a", "aac_adtstoasc"] : [])
        }
        // Gaps in a film's sound are filled, or it would run ahead of the picture.
        let filter = traits.kind == .video ? ["-af", "aresample=async=1"] : []
        return map + (Self.audioEncoders[traits.audioCodec] ?? [traits.audioCodec]) + filter
            + ["-ar", String(conversion.sampleRate), "-ac", String(conversion.channels)]
    }

    private var picture: [String] {
        let source = conversion.video?.index.map { "0:\($0)" } ?? "0:V:0"
        guard !conversion.copiesVideo else { return ["-map", source, "-c:v", "copy"] + copyAdjustments }
        let filters = PictureFilters(conversion, source: source, from: start)
        let isVP8 = conversion.format.traits.videoCodec == "vp8"
        let codec =
            isVP8
            ? ["libvpx", "-deadline", "realtime", "-cpu-used", "8", "-b:v", "4M"]
            : encoder.arguments(for: conversion.size ?? .fullHD)
        let graph = "\(filters.graph),\(isVP8 ? H264Encoder.software.upload : encoder.upload)[picture]"
        // A run that is cut from the start counts its key frames from where its output begins, too.
        let keyframes = ["-force_key_frames", "expr:gte(t,n_forced*\(Self.keyframeInterval))", "-g", "300"]
        // A picture that begins after its sound is filled in, or its key frames would miss the segments' starts.
        return ["-filter_complex", graph, "-map", "[picture]", "-fps_mode", "cfr", "-c:v"] + codec + keyframes
    }

    private var copyAdjustments: [String] {
        guard let video = conversion.video, let codec = video.codec else { return [] }
        let isAppleHEVC = codec == "hevc" && conversion.format.traits.muxer.first == "mp4"
        var arguments = isAppleHEVC ? ["-tag:v", "hvc1"] : []
        // Matroska and MP4 may give the pixels' shape in the container alone, which MPEG-TS cannot.
        if let aspect = video.pixelAspect, ["h264", "hevc"].contains(codec) {
            arguments += ["-bsf:v", "\(codec)_metadata=sample_aspect_ratio=\(Int(clamping: aspect * 4950))/4950"]
        }
        return arguments
    }

    private static func time(_ seconds: Double) -> String { "\(Int(clamping: seconds * 1e6))us" }
}
