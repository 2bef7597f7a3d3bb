import HearthBase

/// Notes when packets arrive, for a sender that fits its rate to the link by that.
struct ArrivalLog {
    typealias Instant = ContinuousClock.Instant

    private static let interval = Duration.milliseconds(25)

    private let epoch: Instant
    /// The number of the first packet that has not been reported.
    private var first: UInt16?
    private var arrivals: [Int?] = []
    private var serial: UInt8 = 0
    private var nextReport: Instant

    init(now: Instant) {
        epoch = now
        nextReport = now
    }

    var hasNews: Bool { !arrivals.isEmpty }

    /// A packet that has been reported as lost stays so.
    mutating func note(_ sequence: UInt16, now: Instant) {
        var place = sequence.steps(after: first ?? sequence)
        if first == nil || abs(place) > 8 * ArrivalReport.mostPackets {
            first = sequence
            arrivals = []
            place = 0
        }
        guard place >= 0 else { return }
        arrivals += repeatElement(nil, count: max(0, place + 1 - arrivals.count))
        arrivals[place] = Int(clamping: (now - epoch) / ArrivalReport.tick)
    }

    /// The report that is due, if any.
    mutating func report(now: Instant) -> ArrivalReport? {
        guard let sequence = first, hasNews, now >= nextReport || arrivals.count > ArrivalReport.mostPackets else {
            return nil
        }
        let covered = Array(arrivals.prefix(ArrivalReport.mostPackets))
        arrivals.removeFirst(covered.count)
        first = sequence &+ UInt16(covered.count)
        serial &+= 1
        nextReport = now + Self.interval
        return ArrivalReport(firstSequence: sequence, arrivals: covered, serial: serial)
    }
}
