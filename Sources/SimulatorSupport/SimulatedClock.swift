import Synchronization

/// The time by which a simulated device plays. A test can hold it still, so that positions are exact and the end of a
/// long track is no wait.
package final class SimulatedClock: Sendable {
    private let start: ContinuousClock.Instant?
    private let skipped = Mutex(Duration.zero)

    /// - Parameter isRunning: Whether it moves by itself, and not only by `advance`.
    package init(isRunning: Bool = true) { start = isRunning ? .now : nil }

    package var now: Duration { (start?.duration(to: .now) ?? .zero) + skipped.withLock { $0 } }

    package func advance(by duration: Duration) { skipped.withLock { $0 += duration } }
}
