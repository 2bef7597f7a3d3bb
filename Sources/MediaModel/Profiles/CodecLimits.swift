/// A codec that a player decodes, and how far. What is left out has no limit.
package struct CodecLimits: Equatable, Sendable {
    /// By ffmpeg's name, except that whole-number PCM of any layout is `pcm`.
    package let codec: String
    /// By ffmpeg's names.
    package let profiles: Set<String>?
    /// As ffmpeg counts: 42 is H.264's level 4.2, and 153 is HEVC's 5.1.
    package let level: Int?
    /// Bits for each sample of picture or sound.
    package let depth: Int?
    package let size: PictureSize?
    package let channels: Int?
    package let sampleRate: Int?

    package init(
        _ codec: String, profiles: Set<String>? = nil, level: Int? = nil, depth: Int? = nil, size: PictureSize? = nil,
        channels: Int? = nil, sampleRate: Int? = nil
    ) {
        self.codec = codec
        self.profiles = profiles
        self.level = level
        self.depth = depth
        self.size = size
        self.channels = channels
        self.sampleRate = sampleRate
    }

    /// H.264 in the profiles that hardware decodes.
    package static func h264(level: Int? = nil, size: PictureSize? = nil) -> CodecLimits {
        CodecLimits(
            "h264", profiles: ["Baseline", "Constrained Baseline", "Main", "High"], level: level, depth: 8, size: size)
    }

    package static let fullHDH264 = h264(size: .fullHD)

    /// What puts a stream past these limits, such as "10-bit H.264". Nil if nothing that is known does.
    package func excess(of stream: MediaStream) -> String? {
        let name = stream.codecName
        if let bits = stream.bitsPerSample, bits > (depth ?? .max) { return "\(bits)-bit \(name)" }
        if let profile = stream.profile, profiles?.contains(profile) == false { return "\(name) \(profile)" }
        if stream.hasFullChroma { return "\(name) with more colour than 4:2:0" }
        if let own = stream.size, size?.holds(own) == false { return "\(name) at \(own)" }
        if (stream.level ?? 0) > (level ?? .max) { return "\(name) of so high a level" }
        if let count = stream.channels, count > (channels ?? .max) { return "\(name) in \(count) channels" }
        if let rate = stream.sampleRate, rate > (sampleRate ?? .max) { return "\(name) at \(rate / 1000) kHz" }
        return nil
    }
}

package struct PictureSize: Equatable, Sendable, CustomStringConvertible {
    package static let fullHD = PictureSize(1920, 1080)
    package static let ultraHD = PictureSize(3840, 2160)

    package let width: Int
    package let height: Int

    package init(_ width: Int, _ height: Int) {
        self.width = width
        self.height = height
    }

    package var description: String { "\(width)×\(height)" }

    /// Decoders work in blocks of 16 lines, so one for 1080 lines takes 1088.
    package func holds(_ other: PictureSize) -> Bool {
        other.width <= width && other.height <= (height + 15) / 16 * 16
    }
}
