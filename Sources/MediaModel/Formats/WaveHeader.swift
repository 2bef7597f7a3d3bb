/// The header of a WAV file, for sound that is sent as it is made.
package enum WaveHeader {
    package static let size = 44

    /// - Parameter length: That of the whole file. Nil for a stream, which claims the most that the format allows.
    package static func bytes(sampleRate: Int, channels: Int, bitsPerSample: Int = 16, length: Int?) -> [UInt8] {
        func number(_ value: Int, _ width: Int) -> [UInt8] {
            (0..<width).map { UInt8(truncatingIfNeeded: value >> ($0 * 8)) }
        }
        let length = length ?? Int(UInt32.max)
        let frameSize = channels * bitsPerSample / 8
        let parts: [[UInt8]] = [
            Array("RIFF".utf8), number(length - 8, 4), Array("WAVEfmt ".utf8), number(16, 4), number(1, 2),
            number(channels, 2), number(sampleRate, 4), number(sampleRate * frameSize, 4), number(frameSize, 2),
            number(bitsPerSample, 2), Array("data".utf8), number(length - size, 4),
        ]
        return parts.flatMap(\.self)
    }
}
