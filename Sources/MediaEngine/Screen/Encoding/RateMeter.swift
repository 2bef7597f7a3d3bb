import HearthBase

/// What a stream has needed over about the last second.
struct RateMeter {
    private(set) var bitsPerSecond = 0.0
    private var last: ContinuousClock.Instant?

    mutating func add(bytes: Int, at now: ContinuousClock.Instant) {
        let pause = (now - (last ?? now)).inSeconds
        bitsPerSecond = bitsPerSecond * min(max(1 - pause, 0), 1) + Double(bytes * 8)
        last = now
    }
}
