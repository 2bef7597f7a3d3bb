import HearthNet
import Synchronization

/// Sends a live Opus stream to a browser as it is. The browser reorders it and conceals what was lost.
package final class OpusForwarder: Sendable {
    private let sender: WebRTCSender
    private let timeline = Mutex(OpusTimeline())
    private let start = ContinuousClock.now

    package init(to sender: WebRTCSender) { self.sender = sender }

    package func forward(_ opus: [UInt8], number: Int) {
        guard let length = OpusDecoder.length(of: opus) else { return }
        let timestamp = timeline.withLock { $0.timestamp(of: number, length: length, arrivedAt: .now - start) }
        sender.forwardOpus(opus, sequence: UInt16(truncatingIfNeeded: number), timestamp: timestamp)
    }
}

/// Makes RTP timestamps that count samples, which a Roku's do not. A browser sizes its buffer by comparing them with
/// arrival times.
struct OpusTimeline {
    /// A longer gap is a pause at the source. Left out of the timestamps, it would pass for a very uneven network.
    private static let longestJitter = Duration.milliseconds(500)

    private var last: (number: Int, time: Duration)?
    /// How many packets would have filled the pauses.
    private var skipped = 0

    mutating func timestamp(of number: Int, length: Int, arrivedAt time: Duration) -> UInt32 {
        if let last, time - last.time > Self.longestJitter {
            let elapsed = Int(clamping: (time - last.time).inSeconds * Double(OpusDecoder.sampleRate) / Double(length))
            skipped += max(elapsed - (number - last.number), 0)
        }
        last = (number, time)
        return UInt32(truncatingIfNeeded: (number &+ skipped) &* length)
    }
}
