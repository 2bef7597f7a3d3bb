import HearthBase
import MediaModel

/// Works out when a sound card plays each frame, from readings that are noisy and now and then far out. It is pure.
///
/// The card is a clock that shows its frames' number over its nominal rate.
struct CardClock {
    /// A reading is late if a process was held up or the card counts in steps, and is hardly ever early. So of each
    /// batch only the second earliest counts.
    private static let batchSize = 7
    /// So many batches make it good enough to play by.
    private static let settledAfter = 4
    /// In microseconds: readings agree no better than this, however alike a batch is.
    private static let leastDeviation = 4.0
    /// A card that is out by this much, and by far more than its noise, for two batches has stopped and started again.
    private static let jump = 500.0

    private let rate: Double
    private var filter = Self.freshFilter
    private var batch: [(offset: Double, time: Double)] = []
    /// How much one batch's miss usually differs from the last's. A steady miss is no noise, but a change of pace.
    private var noise = 0.0
    private var lastMiss = 0.0
    private var wasFarOut = false

    init(rate: Int) { self.rate = Double(rate) }

    private static var freshFilter: ClockFilter { ClockFilter(driftNoise: 1e-20) }

    var isSettled: Bool { filter.sampleCount >= Self.settledAfter }
    var drift: Double { filter.estimate?.drift ?? 0 }

    /// When a frame is heard, on this machine's clock. Nil until the first batch is in.
    func time(of frame: Int) -> Double? { filter.estimate?.localTime(at: Double(frame) * 1e6 / rate) }

    mutating func note(frame: Int, heardAt time: Double) {
        batch.append((Double(frame) * 1e6 / rate - time, time))
        guard batch.count == Self.batchSize else { return }
        let drift = drift
        let earliestFirst = batch.sorted { $0.offset - $1.offset > drift * ($0.time - $1.time) }
        batch = []
        let (chosen, next) = (earliestFirst[1], earliestFirst[2])
        let spread = abs(chosen.offset - next.offset - drift * (chosen.time - next.time))
        var miss = filter.sampleCount > 0 ? filter.miss(of: chosen.offset, at: chosen.time) : 0
        let isFarOut = abs(miss) > Self.jump + 6 * max(noise, spread)
        defer { wasFarOut = isFarOut && !wasFarOut }
        if isFarOut {
            guard wasFarOut else { return }
            filter = Self.freshFilter
            miss = 0
        }
        noise += (abs(miss - exchange(&lastMiss, with: miss)) - noise) / 16
        filter.add(offset: chosen.offset, deviation: max(Self.leastDeviation, spread, noise), at: chosen.time)
    }
}
