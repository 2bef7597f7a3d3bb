import HearthBase

/// The numbering and clock of one stream that is being received, and the figures that its sender is told (RFC 3550,
/// appendix A).
struct IncomingTrack {
    typealias Instant = ContinuousClock.Instant

    let source: UInt32
    private let clockRate: Double
    /// These count on past 16 bits.
    private let first: Int
    private(set) var highest: Int
    private var received = 0
    private var reported = (expected: 0, received: 0)
    private var jitter = 0.0
    private var lastArrival: (timestamp: UInt32, time: Instant)?
    private var lastCapture: (timestamp: UInt32, time: Instant)?
    private var senderReport: (clock: UInt32, time: Instant)?

    init(startingWith packet: MediaPacket, clockRate: Double) {
        source = packet.source
        self.clockRate = clockRate
        first = Int(packet.sequence)
        highest = first - 1
    }

    /// Counts a packet, and tells whether it is the newest.
    @discardableResult
    mutating func note(_ packet: MediaPacket, now: Instant) -> Bool {
        received += 1
        let advance = packet.sequence.steps(after: UInt16(truncatingIfNeeded: highest))
        guard advance > 0 else { return false }
        highest += advance
        if let last = lastArrival {
            let difference = (now - last.time - interval(from: last.timestamp, to: packet.timestamp)).inSeconds
            jitter += (abs(difference) * clockRate - jitter) / 16
        }
        lastArrival = (packet.timestamp, now)
        return true
    }

    mutating func note(senderClock: UInt64, now: Instant) {
        senderReport = (UInt32(truncatingIfNeeded: senderClock >> 16), now)
    }

    /// When something was captured, by this machine's clock, as if the quickest packet had taken no time. The times
    /// keep the sender's spacing and always rise.
    mutating func captureTime(of timestamp: UInt32, now: Instant) -> Instant {
        var time = now
        if let last = lastCapture {
            let stated = last.time + interval(from: last.timestamp, to: timestamp)
            // Creeping towards the arrival follows a sender whose clock is slow.
            if stated < now, now - stated < .seconds(2) { time = stated + (now - stated) / 500 }
            time = max(time, last.time + .microseconds(100))
        }
        lastCapture = (timestamp, time)
        return time
    }

    mutating func report(now: Instant) -> ReceptionReport {
        let expected = highest - first + 1
        let due = expected - reported.expected
        let lately = due - (received - reported.received)
        reported = (expected, received)
        return ReceptionReport(
            source: source, lostShare: UInt8(clamping: lately * 256 / max(due, 1)), lost: expected - received,
            highestSequence: UInt32(truncatingIfNeeded: highest), jitter: UInt32(clamping: Int(clamping: jitter)),
            senderClock: senderReport?.clock ?? 0,
            sinceSenderClock: UInt32(clamping: Int(clamping: (now - (senderReport?.time ?? now)).inSeconds * 65_536)))
    }

    private func interval(from earlier: UInt32, to later: UInt32) -> Duration {
        .seconds(Double(Int32(truncatingIfNeeded: later &- earlier)) / clockRate)
    }
}
