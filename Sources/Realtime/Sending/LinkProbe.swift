import HearthBase
import MediaModel

/// Measures a link before its first frame, so that the first keyframe fits it. A train of padding leaves at once, and
/// the narrowest hop spaces it out.
struct LinkProbe {
    typealias Instant = ContinuousClock.Instant

    /// Together they outlast the burst that a rate limiter lets through.
    static let packetCount = 96
    static let paddingSize = UInt8.max
    /// With the headers of RTP, SRTP, UDP, IP and Ethernet.
    private static let bitsOnTheWire = 8.0 * 333
    /// A train that has been arriving for this long has shown enough.
    private static let longestTrain = Duration.milliseconds(80)
    /// A link that seems this quick is quick enough for any screen, and its gaps are too short to time.
    private static let amplyFast = 20_000_000

    private let deadline: Instant
    private var arrivals: [UInt16: Int] = [:]

    init(now: Instant) { deadline = now + .milliseconds(400) }

    mutating func add(_ report: ArrivalReport) {
        for (offset, arrival) in report.arrivals.enumerated() {
            let number = report.firstSequence &+ UInt16(clamping: offset)
            if let arrival, number < Self.packetCount { arrivals[number] = arrival }
        }
    }

    func isOver(now: Instant) -> Bool {
        let span = (arrivals.values.max() ?? 0) - (arrivals.values.min() ?? 0)
        let hasShownEnough = arrivals.count >= Self.packetCount / 2 && ArrivalReport.tick * span >= Self.longestTrain
        return now >= deadline || arrivals[UInt16(Self.packetCount - 1)] != nil || hasShownEnough
    }

    /// In bits a second. Nil if the link is fast, or too little is known.
    var rate: Int? {
        guard arrivals.count >= Self.packetCount / 4 else { return nil }
        let tail = arrivals.values.sorted().suffix(arrivals.count / 4)
        // The longest gaps may be pauses of a busy viewer.
        let gaps = zip(tail.dropFirst(), tail).map(-).sorted().dropLast(2)
        let seconds = ArrivalReport.tick.inSeconds * Double(gaps.reduce(0, +))
        guard seconds > 0 else { return nil }
        let rate = Int(clamping: Double(gaps.count) * Self.bitsOnTheWire / seconds)
        return rate < Self.amplyFast ? rate : nil
    }
}
