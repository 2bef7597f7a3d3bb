import HearthBase
import MediaModel

/// Learns a leader's clock from bursts of questions. It is given the time, and does no input or output.
///
/// A lone question finds the leader asleep, and is some tens of microseconds out. Of a burst, only the one that came
/// back quickest counts.
package struct ClockSync: Sendable {
    private static let burstLength = 8
    /// So many bursts make the clock good enough to play by.
    private static let goodAfter = 3
    /// A round trip this long has been sent again, or has waited for a radio to wake.
    private static let stall = Microseconds(milliseconds: 100)
    private static let longestCaution = Microseconds(milliseconds: 1500)
    /// How long a stall is remembered.
    private static let cautionTime = Microseconds(seconds: 120)

    private var filter = ClockFilter()
    private var answers = 0
    private var best: (roundTrip: Microseconds, offset: Double, at: Microseconds)?
    private var worst: (roundTrip: Microseconds, at: Microseconds)?

    package init() {}

    package var estimate: ClockEstimate? { filter.sampleCount >= Self.goodAfter ? filter.estimate : nil }

    /// How much earlier than usual sound should be sent, so that a stall like the last ones does not interrupt its start.
    package var caution: Microseconds { worst.map { min(4 * $0.roundTrip, Self.longestCaution) } ?? 0 }

    /// How long to wait after so many bursts. They come often at first, so that the drift is known within seconds.
    package static func pause(afterBursts count: Int, isPlaying: Bool) -> Duration {
        guard isPlaying else { return count < goodAfter ? .milliseconds(20) : .seconds(10) }
        return count < goodAfter ? .milliseconds(20) : count < 40 ? .milliseconds(100) : .seconds(1)
    }

    /// Takes an answer, and returns whether its burst is over.
    ///
    /// - Parameters:
    ///   - asked: When the question left, and `back` when the answer came, by this machine's clock.
    ///   - received: When the question arrived, and `answered` when the answer left, by the leader's.
    package mutating func note(asked: Microseconds, received: Microseconds, answered: Microseconds, back: Microseconds)
        -> Bool
    {
        let roundTrip = max(0, back - asked - max(0, answered - received))
        if roundTrip < best?.roundTrip ?? .max {
            best = (roundTrip, (Double(received - asked) + Double(answered - back)) / 2, (asked + back) / 2)
        }
        if let worst, back - worst.at > Self.cautionTime { self.worst = nil }
        if roundTrip >= Self.stall { worst = (max(roundTrip, worst?.roundTrip ?? 0), back) }
        answers += 1
        guard answers >= Self.burstLength, let sample = best.take() else { return false }
        answers = 0
        filter.add(offset: sample.offset, deviation: Double(sample.roundTrip) / 4, at: Double(sample.at))
        return true
    }
}
