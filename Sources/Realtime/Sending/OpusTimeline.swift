import HearthBase
import MediaModel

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
            let elapsed = Int(clamping: (time - last.time).inSeconds * Double(LiveSound.sampleRate) / Double(length))
            skipped += max(elapsed - (number - last.number), 0)
        }
        last = (number, time)
        return UInt32(truncatingIfNeeded: (number &+ skipped) &* length)
    }
}
