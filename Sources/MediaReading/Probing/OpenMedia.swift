import CProbe
import Glibc
import HearthBase
import MediaModel

/// Media that libavformat has open. Every call blocks, and a damaged file may crash it: see `MediaProbe`.
final class OpenMedia {
    /// More than any disc has, and a bound on what a made-up file adds to a queue.
    private static let mostStreams: Int32 = 128
    private static let mostTags: Int32 = 256

    private let handle: OpaquePointer

    init(_ location: String, options: [String: String]) throws(Failure) {
        guard hc_probe_load() else { throw Failure(.unsupported, "ffmpeg is not installed.", hint: "Install it.") }
        let words = options.flatMap { [strdup($0.key), strdup($0.value)] }
        defer { for word in words { free(word) } }
        var error: Int32 = 0
        guard let handle = hc_media_open(location, words.map { UnsafePointer($0) } + [nil], &error) else {
            guard !hc_error_is_about_data(error) else { throw .notMedia }
            let cause = String(filledBy: { hc_describe_error(error, $0, Int32($1)) })
            throw Failure(.refused, "It cannot be read: \(cause).")
        }
        self.handle = handle
    }

    deinit { hc_media_close(handle) }

    var summary: hc_summary { hc_media_summary(handle) }

    var bitsPerSecond: Int? { summary.bits_per_second > 0 ? Int(clamping: summary.bits_per_second) : nil }

    /// What its header and first frames say.
    var info: MediaInfo {
        let summary = summary
        var info = MediaInfo(kind: .audio, title: Self.text(summary.title))
        info.streams = (0..<min(summary.stream_count, Self.mostStreams)).compactMap(stream)
        info.duration = MediaInfo.plausible(duration: summary.duration)
        // A demuxer has several names, such as "matroska,webm".
        info.container = Self.text(summary.container).map { String($0.prefix { $0 != "," }) }
        return info
    }

    /// The picture that stands for it: the front cover, else one without a type, else any. Empty ones are passed over.
    var cover: (stream: Int, isFront: Bool)? {
        let pictures = (0..<min(summary.stream_count, Self.mostStreams))
            .map { (index: Int($0), facts: hc_media_stream(handle, $0)) }
            .filter { $0.facts.is_cover && $0.facts.width > 0 }
        let front = pictures.first(where: \.facts.is_front_cover) ?? pictures.first(where: \.facts.is_untyped_cover)
        return (front ?? pictures.first).map { ($0.index, front != nil) }
    }

    /// The container's tags, with names in upper case. Ogg keeps them with its stream.
    var tags: [(name: String, value: String)] {
        let stream: Int32 = Self.text(summary.container) == "ogg" && summary.stream_count > 0 ? 0 : -1
        var tags: [(name: String, value: String)] = []
        for number in 0..<Self.mostTags {
            let tag = hc_media_tag(handle, stream, number)
            guard let name = tag.name, let value = tag.value else { break }
            tags.append((String(cString: name).uppercased(), String(cString: value)))
        }
        return tags
    }

    var chapters: [Part] {
        (0..<min(summary.chapter_count, Int32(Part.most))).map { index in
            let chapter = hc_media_chapter(handle, index)
            return Part(
                number: Int(index) + 1, start: chapter.start, title: Self.text(chapter.title),
                artist: Self.text(chapter.artist))
        }
    }

    func nextPacket() -> hc_packet? {
        var packet = hc_packet()
        return hc_media_read(handle, &packet) ? packet : nil
    }

    func seek(toByte position: Int64) -> Bool { hc_media_seek_to_byte(handle, position) }

    /// The key frames in the container's own index. It moves the reading position.
    func indexedKeyframes(of stream: Int32) -> [hc_packet] {
        (0..<max(0, hc_media_load_index(handle, stream))).lazy.map { hc_media_index_entry(self.handle, stream, $0) }
            .filter(\.is_key)
    }

    /// Nil for a cover, a font or data.
    private func stream(at index: Int32) -> MediaStream? {
        let facts = hc_media_stream(handle, index)
        guard let kind = Self.text(facts.kind).flatMap(MediaStream.Kind.init), !facts.is_cover else { return nil }
        func count(_ number: Int32) -> Int? { number > 0 ? Int(number) : nil }
        var stream = MediaStream(kind, codec: Self.text(facts.codec))
        stream.index = Int(index)
        stream.profile = Self.text(facts.profile)
        stream.level = count(facts.level)
        stream.language = Self.text(facts.language).flatMap { $0 == "und" ? nil : $0 }
        stream.title = Self.text(facts.title)
        stream.isDefault = facts.is_default
        stream.isForced = facts.is_forced
        stream.isEncrypted = facts.is_encrypted
        stream.programs = (0..<64).filter { facts.programs >> $0 & 1 == 1 }
        stream.width = count(facts.width)
        stream.height = count(facts.height)
        let degrees = (Int(clamping: facts.rotation) % 360 + 360) % 360
        stream.rotation = degrees == 0 ? nil : degrees
        stream.isMirrored = facts.is_mirrored
        let isOblong = (0.1...10).contains(facts.pixel_aspect) && abs(facts.pixel_aspect - 1) > 0.005
        stream.pixelAspect = isOblong ? facts.pixel_aspect : nil
        stream.frameRate = (0.01...1000).contains(facts.frame_rate) ? facts.frame_rate : nil
        stream.isInterlaced = facts.is_interlaced
        stream.reordersFrames = kind == .video ? facts.reorders_frames : nil
        stream.pixelFormat = Self.text(facts.pixel_format)
        stream.colourPrimaries = Self.text(facts.primaries)
        stream.colourTransfer = Self.text(facts.transfer)
        stream.sampleRate = count(facts.sample_rate)
        stream.channels = count(facts.channels)
        stream.bitsPerSample = count(facts.depth)
        return stream
    }

    private static func text(_ pointer: UnsafePointer<CChar>?) -> String? {
        pointer.flatMap { String(cString: $0).prefix(500).trimmed.nonEmpty }.flatMap { $0 == "unknown" ? nil : $0 }
    }
}

extension Failure {
    package static let notMedia = Failure(.invalid, "It is damaged, or is in no format that ffmpeg reads.")
}
