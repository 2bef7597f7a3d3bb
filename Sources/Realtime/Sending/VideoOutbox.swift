import HearthBase

/// One viewer's encrypted video packets: those waiting their turn, and those kept in case they were lost.
///
/// It is handed the time and returns what to transmit, so it can be tested without a network.
struct VideoOutbox {
    typealias Instant = ContinuousClock.Instant

    private struct Packet {
        let bytes: [UInt8]
        let endsFrame: Bool
        var sentAt: Instant?
        var repair: (roundTrip: Duration, notBefore: Instant)?
    }

    private static let pacingFactor = 1.5
    private static let historyLength = 2048

    private(set) var estimate = LinkEstimate()
    private(set) var nextSequence: UInt16
    /// Sent packets, then waiting ones; the last has the number before `nextSequence`.
    private var packets: [Packet] = []
    private var waitingCount = 0
    private var waitingBytes = 0
    private var budget = Double.infinity
    private var budgetTime: Instant
    private var lastLoss: Instant?
    private var probeTime: Instant?
    private var reported: (sequence: UInt16, absent: Int, time: Instant)
    private var lostSinceReport = 0

    init(firstSequence: UInt16, now: Instant) {
        nextSequence = firstSequence
        budgetTime = now
        reported = (firstSequence &- 1, 0, now)
    }

    var isWaiting: Bool { waitingCount > 0 }
    /// Whether the waiting packets need over half a second, so that new frames are better left out.
    var isBacklogged: Bool { Double(waitingBytes) > bytesPerSecond / 2 }
    /// An ordinary frame leaves at once. A keyframe is spread out, so that it overflows no queue on the way.
    private var burstBytes: Double { min(48_000, bytesPerSecond / 30) }
    private var bytesPerSecond: Double { Double(estimate.bitsPerSecond) / 8 * Self.pacingFactor }

    /// Queues the packet numbered `nextSequence`.
    mutating func add(_ bytes: [UInt8], endsFrame: Bool) {
        if packets.count - waitingCount > 2 * Self.historyLength { packets.removeFirst(Self.historyLength) }
        packets.append(Packet(bytes: bytes, endsFrame: endsFrame))
        nextSequence &+= 1
        waitingCount += 1
        waitingBytes += bytes.count
    }

    /// The packets whose turn has come.
    ///
    /// A receiver notices a loss by the packet after it, which for the last of a frame may be long in coming. So on
    /// a lossy link that packet goes twice, and on any link it is repeated once nothing has followed it.
    mutating func due(now: Instant) -> [[UInt8]] {
        refill(now: now)
        let isLossy = lastLoss.map { now - $0 < .seconds(5) } ?? false
        var due: [[UInt8]] = []
        while waitingCount > 0, budget > 0 {
            let index = packets.count - waitingCount
            let packet = packets[index]
            packets[index].sentAt = now
            due.append(packet.bytes)
            if isLossy, packet.endsFrame { due.append(packet.bytes) }
            budget -= Double(packet.bytes.count)
            waitingCount -= 1
            waitingBytes -= packet.bytes.count
            probeTime = now + .milliseconds(80)
        }
        if !isWaiting, let time = probeTime, now >= time, let last = packets.last {
            due.append(last.bytes)
            probeTime = nil
        }
        return due
    }

    /// The packets to send again. They go ahead of those waiting, within the same budget.
    mutating func repairs(for sequences: [UInt16], now: Instant) -> [[UInt8]] {
        refill(now: now)
        var repairs: [[UInt8]] = []
        for index in sequences.compactMap(index(of:)) {
            let packet = packets[index]
            guard let sentAt = packet.sentAt else { continue }
            // The first request tells the round trip. One that follows a repair sooner than that has crossed it.
            let repair = packet.repair ?? (roundTrip: now - sentAt, notBefore: now)
            if packet.repair == nil { lostSinceReport += 1 }
            packets[index].repair = repair
            lastLoss = now
            guard budget > -burstBytes, now >= repair.notBefore else { continue }
            packets[index].repair?.notBefore = now + min(repair.roundTrip, .milliseconds(400))
            budget -= Double(packet.bytes.count)
            repairs.append(packet.bytes)
        }
        return repairs
    }

    /// Takes what a probe measured, before any frame has been sent.
    mutating func start(atRate bitsPerSecond: Int) { estimate = LinkEstimate(measured: bitsPerSecond) }

    /// Takes a receiver's report of the newest packet that it has, and of how many before that it lacks.
    mutating func acknowledge(upTo sequence: UInt16, less absent: Int, now: Instant) {
        guard now - reported.time >= .milliseconds(200), let newest = index(of: sequence) else { return }
        let covered = packets[...newest].suffix(max(0, sequence.steps(after: reported.sequence)))
        let oldestUnderway = packets[newest...].dropFirst().first?.sentAt ?? now
        let meanSize = covered.reduce(0) { $0 + $1.bytes.count } / max(1, covered.count)
        estimate.update(
            with: .init(
                interval: now - reported.time, packets: covered.count,
                bytesArrived: (covered.count - (absent - reported.absent)) * meanSize,
                lostPackets: lostSinceReport, queueDelay: now - oldestUnderway))
        reported = (sequence, absent, now)
        lostSinceReport = 0
    }

    /// Where a packet that has been sent is kept.
    private func index(of sequence: UInt16) -> Int? {
        let index = packets.count - nextSequence.steps(after: sequence)
        return (0..<packets.count - waitingCount).contains(index) ? index : nil
    }

    private mutating func refill(now: Instant) {
        budget = min(burstBytes, budget + max(0, (now - budgetTime).inSeconds) * bytesPerSecond)
        budgetTime = now
    }
}
