import HearthBase
import MediaModel

/// Makes RTP timestamps that count samples, which a Roku's do not. A browser sizes its buffer by comparing them with
/// arrival times.
struct OpusTimeline {
    /// A longer gap is a pause at the source. Left out of the timestamps, it would pass for a very uneven network.
    private static let longestJitter = Duration.milliseconds(500)

    private var last: (number: Int, length: Int, time: Duration, timestamp: Int)?

    /// A sender may change the length of its packets at any time.
    mutating func timestamp(of number: Int, length: Int, arrivedAt time: Duration) -> UInt32 {
        var timestamp = number &* length
        if let last {
            var packets = number - last.number
            if time - last.time > Self.longestJitter {
                let samples = (time - last.time).inSeconds * Double(LiveSound.sampleRate)
                packets = max(packets, Int(clamping: samples) / last.length)
            }
            timestamp = last.timestamp &+ packets &* last.length
        }
        last = (number, length, time, timestamp)
        return UInt32(truncatingIfNeeded: timestamp)
    }
}
