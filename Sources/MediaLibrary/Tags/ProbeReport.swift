import HearthBase
import MediaModel

/// What ffprobe prints of some media.
package struct ProbeReport: Sendable {
    /// The arguments that make it print this.
    package static let arguments = [
        "-of", "json", "-show_entries",
        [
            "format=duration,bit_rate", "format_tags=title",
            "stream=index,codec_type,codec_name,profile,level,width,height,pix_fmt,color_primaries,color_transfer"
                + ",sample_rate,channels,bits_per_raw_sample",
            "stream_tags=language,title", "stream_disposition=default,forced,attached_pic", "stream_side_data=rotation",
        ].joined(separator: ":"),
    ]
    /// More than any disc has, and a bound on what a made-up file adds to a queue.
    private static let mostStreams = 128

    package let info: MediaInfo
    package let bitsPerSecond: Int?

    package init(parsing printed: [UInt8]) throws {
        let report: JSON = try JSON.decode(from: printed)
        let format = report["format"]
        var info = MediaInfo(kind: .audio, title: Self.tag("title", of: format))
        info.streams = Self.list(report["streams"]).prefix(Self.mostStreams).compactMap(Self.stream)
        info.duration = Self.number(format?["duration"]).flatMap { (0.001..<1e7).contains($0) ? $0 : nil }
        if info.video != nil {
            info.kind = .video
        } else if info.duration == nil {
            info.kind = .radio
        }
        self.info = info
        bitsPerSecond = Self.count(format?["bit_rate"])
    }

    /// Nil for a cover, a font or data.
    private static func stream(_ facts: JSON) -> MediaStream? {
        func isMarked(_ disposition: String) -> Bool { count(facts["disposition"]?[disposition]) == 1 }
        func name(_ key: String) -> String? { facts[key]?.string.flatMap { $0 == "unknown" ? nil : $0 } }
        guard let kind = name("codec_type").flatMap(MediaStream.Kind.init), !isMarked("attached_pic") else {
            return nil
        }
        var stream = MediaStream(kind, codec: name("codec_name"))
        stream.index = number(facts["index"]).map { Int(clamping: $0) }
        stream.profile = name("profile")
        stream.level = count(facts["level"])
        stream.language = tag("language", of: facts).flatMap { $0 == "und" ? nil : $0 }
        stream.title = tag("title", of: facts)
        stream.isDefault = isMarked("default")
        stream.isForced = isMarked("forced")
        stream.width = count(facts["width"])
        stream.height = count(facts["height"])
        stream.rotation = rotation(of: facts)
        stream.pixelFormat = name("pix_fmt")
        stream.colourPrimaries = name("color_primaries")
        stream.colourTransfer = name("color_transfer")
        stream.sampleRate = count(facts["sample_rate"])
        stream.channels = count(facts["channels"])
        stream.bitsPerSample = count(facts["bits_per_raw_sample"])
        return stream
    }

    /// ffprobe counts anticlockwise.
    private static func rotation(of stream: JSON) -> Int? {
        guard let degrees = list(stream["side_data_list"]).lazy.compactMap({ number($0["rotation"]) }).first else {
            return nil
        }
        let clockwise = (360 - Int(clamping: degrees) % 360) % 360
        return clockwise == 0 ? nil : clockwise
    }

    /// Matroska spells its tags in capitals.
    private static func tag(_ name: String, of owner: JSON?) -> String? {
        let tags = owner?["tags"]
        return (tags?[name] ?? tags?[name.uppercased()])?.string?.prefix(500).trimmed.nonEmpty
    }

    private static func list(_ value: JSON?) -> [JSON] { if case .array(let values) = value { values } else { [] } }

    /// Some numbers are printed as text.
    private static func number(_ value: JSON?) -> Double? {
        if case .number(let amount) = value { amount } else { value?.string.flatMap(Double.init) }
    }

    /// Zero and negative numbers mean "unknown".
    private static func count(_ value: JSON?) -> Int? { number(value).flatMap { $0 > 0 ? Int(clamping: $0) : nil } }
}
