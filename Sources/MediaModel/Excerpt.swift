import HearthBase

/// A stretch of a sound file that is played as a WAV file of its own: a track of a CD image, or a chapter of a book.
///
/// It is counted in samples, so that one ends exactly where the next begins.
package struct Excerpt: Codable, Equatable, Sendable {
    package static let fileExtension = "wav"
    package static let mimeType = "audio/x-wav"

    /// Both count the samples of one channel.
    package let firstFrame: Int
    package let frames: Int
    package let sampleRate: Int
    package let channels: Int
    package let bitsPerSample: Int

    /// Nil unless a WAV file can hold it.
    package init?(firstFrame: Int, frames: Int, sampleRate: Int, channels: Int, bitsPerSample: Int) {
        guard (0..<1 << 40).contains(firstFrame), (1..<1 << 32).contains(frames), (1...192_000).contains(sampleRate),
            (1...8).contains(channels), [16, 24].contains(bitsPerSample)
        else { return nil }
        self.firstFrame = firstFrame
        self.frames = frames
        self.sampleRate = sampleRate
        self.channels = channels
        self.bitsPerSample = bitsPerSample
        guard size <= UInt32.max else { return nil }
    }

    /// Both are in seconds.
    package var start: Double { Double(firstFrame) / Double(sampleRate) }
    package var duration: Double { Double(frames) / Double(sampleRate) }

    package var frameSize: Int { channels * bitsPerSample / 8 }
    /// That of the WAV file.
    package var size: Int { WaveHeader.size + frames * frameSize }
}

/// Its numbers with hyphens between them, as they stand in an address.
extension Excerpt: LosslessStringConvertible {
    package init?(_ text: String) {
        let numbers = text.split(separator: "-").compactMap { Int($0) }
        guard numbers.count == 5 else { return nil }
        self.init(
            firstFrame: numbers[0], frames: numbers[1], sampleRate: numbers[2], channels: numbers[3],
            bitsPerSample: numbers[4])
    }

    package var description: String { "\(firstFrame)-\(frames)-\(sampleRate)-\(channels)-\(bitsPerSample)" }
}

/// A track or chapter inside a file has a path too, such as `/music/image.flac#3`. Its `FileID` is made from that.
extension String {
    package func appending(part number: Int) -> String { "\(self)#\(number)" }

    /// Nil unless this is the path of a part.
    package var fileAndPart: (file: String, number: Int)? {
        guard let mark = utf8.lastIndex(of: UInt8(ascii: "#")), let number = Int(Substring(utf8[mark...].dropFirst()))
        else { return nil }
        let file = String(Substring(utf8[..<mark]))
        return MediaType(path: file)?.kind == .audio ? (file, number) : nil
    }

    /// The file that holds what this path names.
    package var wholeFile: String { fileAndPart?.file ?? self }
}
