import HearthBase
import MediaModel

extension Excerpt {
    /// In seconds: more than a CD, and less than a book.
    private static let longestDecodedFromStart = 2 * 3600

    /// Matroska and ASF count in milliseconds, so an exact place in them is found only by decoding up to it.
    private static func hasCoarseClock(_ file: OpenFile) async throws -> Bool {
        [[0x1A, 0x45, 0xDF, 0xA3], [0x30, 0x26, 0xB2, 0x75]].contains(
            try await file.disk.run { try file.read(at: 0, count: 4) })
    }

    /// It as a WAV file, decoded from the file that holds it.
    func wave(from file: OpenFile) -> WaveBody {
        let header = WaveHeader.bytes(
            sampleRate: sampleRate, channels: channels, bitsPerSample: bitsPerSample, length: size)
        return WaveBody(header: header, frameSize: frameSize) { frame, take in
            // ffmpeg goes to a whole second, which no rounding can miss, and the rest is counted off. It goes one further
            // back, since a lossy codec needs the frames before.
            var seconds = max(0, (firstFrame + frame) / sampleRate - 1)
            if seconds < Self.longestDecodedFromStart, try await Self.hasCoarseClock(file) { seconds = 0 }
            var toSkip = (firstFrame + frame - seconds * sampleRate) * frameSize
            let output = ["-map", "0:a:0", "-ar", "\(sampleRate)", "-ac", "\(channels)", "-f", "s\(bitsPerSample)le"]
            try await FFmpeg.stream(.file(file), reading: seconds > 0 ? ["-ss", "\(seconds)"] : [], output: output) {
                chunk in
                let skipped = min(toSkip, chunk.count)
                toSkip -= skipped
                return try await take(skipped == 0 ? chunk : Array(chunk.dropFirst(skipped)))
            }
        }
    }
}
