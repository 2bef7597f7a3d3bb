import HearthBase

/// The numbering and clock of one stream that is being sent.
struct OutgoingTrack {
    typealias Instant = ContinuousClock.Instant

    let agreed: AgreedTrack
    private let clockRate: Double
    /// Shared by a connection's tracks, so that their reports speak of one clock.
    private let epoch: Instant
    private let firstTimestamp = UInt32.random(in: 0..<1 << 30)
    private var latest: (timestamp: UInt32, time: Instant)?
    private var totals: (packets: UInt32, bytes: UInt32) = (0, 0)

    init(_ agreed: AgreedTrack, clockRate: Double, epoch: Instant) {
        self.agreed = agreed
        self.clockRate = clockRate
        self.epoch = epoch
    }

    func timestamp(at time: Instant) -> UInt32 { firstTimestamp &+ ticks(in: time - epoch) }

    /// Wraps a payload that was captured at `time`.
    mutating func packet(_ payload: ArraySlice<UInt8>, sequence: UInt16, timestamp: UInt32, at time: Instant)
        -> MediaPacket
    {
        latest = (timestamp, time)
        totals = (totals.packets &+ 1, totals.bytes &+ UInt32(truncatingIfNeeded: payload.count))
        return MediaPacket(
            payloadType: agreed.payloadType, sequence: sequence, timestamp: timestamp, source: agreed.source,
            payload: payload)
    }

    /// A packet that holds no media, and belongs to no new frame.
    mutating func padding(_ size: UInt8, sequence: UInt16) -> MediaPacket {
        totals.packets &+= 1
        return MediaPacket(
            payloadType: agreed.payloadType, sequence: sequence, timestamp: latest?.timestamp ?? firstTimestamp,
            source: agreed.source, padding: size, payload: [])
    }

    /// Nil until something has been sent.
    func report(now: Instant) -> ControlPacket? {
        guard let latest else { return nil }
        // Only differences matter to a receiver, so the clock starts from a fixed date, in NTP's 32.32 form.
        let clock = UInt64(3_900_000_000) << 32 &+ UInt64(clamping: Int(clamping: (now - epoch).inSeconds * 0x1p32))
        return .senderReport(
            source: agreed.source, clock: clock, timestamp: latest.timestamp &+ ticks(in: now - latest.time),
            packets: totals.packets, bytes: totals.bytes)
    }

    private func ticks(in duration: Duration) -> UInt32 {
        UInt32(truncatingIfNeeded: Int(clamping: duration.inSeconds * clockRate))
    }
}
