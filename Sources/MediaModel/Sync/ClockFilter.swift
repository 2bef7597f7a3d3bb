/// How another clock stands to this machine's. All times are in microseconds.
package struct ClockEstimate: Equatable, Sendable {
    /// How far the other was ahead at the moment `at`.
    package var offset: Double
    package var at: Double
    /// How much it gains in each microsecond: 1e-6 is one part per million.
    package var drift: Double

    package init(offset: Double, at: Double = 0, drift: Double = 0) {
        self.offset = offset
        self.at = at
        self.drift = drift
    }

    package func otherTime(at local: Double) -> Double { local + offset + drift * (local - at) }
    package func localTime(at other: Double) -> Double { at + (other - offset - at) / (1 + drift) }
}

/// A Kalman filter of another clock's offset and drift. It is given the time, and does no input or output.
package struct ClockFilter: Sendable {
    /// No crystal is further off than this.
    private static let widestDrift = 1e-3
    /// So many misses in a row to one side show that a clock has changed its pace, as one under NTP does.
    private static let longestRun = 3

    package private(set) var sampleCount = 0
    private let driftNoise: Double
    private var state = ClockEstimate(offset: 0)
    private var offsetVariance = 0.0
    private var covariance = 0.0
    private var driftVariance = 0.0
    /// How many of the last samples missed by more than their deviation: positive if late, negative if early.
    private var run = 0

    /// - Parameter driftNoise: How much the drift's variance grows in each microsecond.
    package init(driftNoise: Double = 1e-22) { self.driftNoise = driftNoise }

    /// Nil before the first sample. The drift counts only once it is twice its own deviation.
    package var estimate: ClockEstimate? {
        guard sampleCount > 0 else { return nil }
        let isSure = state.drift * state.drift > 4 * driftVariance
        return ClockEstimate(offset: state.offset, at: state.at, drift: isSure ? state.drift : 0)
    }

    /// By how much an offset differs from the one that was expected at that time.
    package func miss(of offset: Double, at time: Double) -> Double { offset - (state.otherTime(at: time) - time) }

    package mutating func add(offset: Double, deviation: Double, at time: Double) {
        let variance = max(deviation * deviation, 1)
        guard sampleCount > 0 else {
            state = ClockEstimate(offset: offset, at: time)
            offsetVariance = variance
            driftVariance = Self.widestDrift * Self.widestDrift
            sampleCount = 1
            return
        }
        let elapsed = time - state.at
        guard elapsed > 0 else { return }
        let miss = miss(of: offset, at: time)
        offsetVariance += 2 * covariance * elapsed + driftVariance * elapsed * elapsed
        covariance += driftVariance * elapsed
        driftVariance += driftNoise * elapsed
        if isSurprise(miss, deviation: variance.squareRoot()) {
            offsetVariance *= 4
            covariance *= 4
            driftVariance *= 4
        }

        let offsetGain = offsetVariance / (offsetVariance + variance)
        let driftGain = covariance / (offsetVariance + variance)
        let drift = min(max(state.drift + driftGain * miss, -Self.widestDrift), Self.widestDrift)
        state = ClockEstimate(offset: offset - (1 - offsetGain) * miss, at: time, drift: drift)
        driftVariance -= driftGain * covariance
        covariance -= offsetGain * covariance
        offsetVariance -= offsetGain * offsetVariance
        sampleCount += 1
    }

    private mutating func isSurprise(_ miss: Double, deviation: Double) -> Bool {
        let side = abs(miss) > deviation ? (miss > 0 ? 1 : -1) : 0
        run = side == run.signum() ? run + side : side
        return abs(run) >= Self.longestRun || sampleCount >= 100 && abs(miss) > 6 * deviation
    }
}
