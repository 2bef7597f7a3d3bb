import MediaModel

/// Works out when a sound card plays each frame, from readings that are noisy and now and then far out. It is pure.
///
/// The card is a clock that shows its frames' number over its nominal rate.
struct CardClock {
    /// Only the median of so many readings counts, since a process that is held up misdates one.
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
    /// The usual size of a batch's miss. Cards that count in coarse steps have a large one.
    private var noise = 0.0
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
        let sorted = batch.sorted { $0.offset - $1.offset < drift * ($0.time - $1.time) }
        batch = []
        let median = sorted[Self.batchSize / 2]
        let spread = abs(sorted[Self.batchSize - 2].offset - sorted[1].offset) / 2
        let miss = filter.sampleCount > 0 ? abs(filter.miss(of: median.offset, at: median.time)) : 0
        let isFarOut = miss > Self.jump + 6 * max(noise, spread)
        defer { wasFarOut = isFarOut && !wasFarOut }
        if isFarOut {
            guard wasFarOut else { return }
            filter = Self.freshFilter
        }
        // A jump counts as little more than noise, or a second one would go unseen.
        noise += (min(miss, 2 * noise + Self.jump / 10) - noise) / 16
        filter.add(offset: median.offset, deviation: max(Self.leastDeviation, spread, 1.5 * noise), at: median.time)
    }
}
