import HearthBase
import Synchronization

/// A clock that moves only when a test moves it.
package final class TestClock: Clock {
    package struct Instant: InstantProtocol {
        let offset: Duration

        package func advanced(by duration: Duration) -> Instant { Instant(offset: offset + duration) }
        package func duration(to other: Instant) -> Duration { other.offset - offset }
        package static func < (left: Instant, right: Instant) -> Bool { left.offset < right.offset }
    }

    private let state = Mutex((now: Instant(offset: .zero), sleepers: [(until: Instant, alarm: Promise<Void>)]()))

    package init() {}

    package var now: Instant { state.withLock { $0.now } }
    package var minimumResolution: Duration { .zero }

    /// How much longer each sleeper has to sleep, shortest first.
    package var sleeps: [Duration] {
        state.withLock { state in state.sleepers.map { state.now.duration(to: $0.until) }.sorted() }
    }

    package func sleep(until deadline: Instant, tolerance: Duration?) async throws {
        let alarm = Promise<Void>()
        state.withLock { $0.sleepers.append((deadline, alarm)) }
        defer { state.withLock { $0.sleepers.removeAll { $0.alarm === alarm } } }
        advance(by: .zero)
        try await alarm.value
    }

    package func advance(by duration: Duration) {
        state.withLock { state in
            let now = state.now.advanced(by: duration)
            state.now = now
            for sleeper in state.sleepers where sleeper.until <= now { sleeper.alarm.succeed(()) }
            state.sleepers.removeAll { $0.until <= now }
        }
    }
}
