import HearthNet

/// A WAV file that is made as it is read. A byte's place in it tells its time, so any range can be served.
struct WaveBody: Sendable {
    /// Hands on raw sound from that frame on, for as long as `take` wants more.
    typealias Decode = @Sendable (_ frame: Int, _ take: ([UInt8]) async throws -> Bool) async throws -> Void

    let header: [UInt8]
    let frameSize: Int
    let decode: Decode

    /// Sends exactly the bytes asked for, with silence if the media turns out shorter than it claimed.
    func send(_ range: Range<Int>, by write: HTTPResponse.Write) async throws {
        let head = Array(header.dropFirst(range.lowerBound).prefix(range.count))
        if !head.isEmpty { try await write(head) }
        let (frame, intoFrame) = max(0, range.lowerBound - header.count).quotientAndRemainder(dividingBy: frameSize)
        var toSkip = intoFrame
        var left = range.count - head.count
        guard left > 0 else { return }
        // The last part waits until ffmpeg has ended, so that a player that reads range by range has only one running.
        var lastPart: [UInt8] = []
        try await decode(frame) { chunk in
            let part = chunk.dropFirst(toSkip).prefix(left)
            toSkip = max(0, toSkip - chunk.count)
            left = left - part.count
            guard left > 0 else {
                lastPart = Array(part)
                return false
            }
            if !part.isEmpty { try await write(Array(part)) }
            return true
        }
        if !lastPart.isEmpty { try await write(lastPart) }
        for rest in stride(from: left, to: 0, by: -65_536) {
            try await write([UInt8](repeating: 0, count: min(rest, 65_536)))
        }
    }
}
