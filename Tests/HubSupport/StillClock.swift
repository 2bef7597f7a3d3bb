import MediaModel
import TestSupport

/// A clock for groups that moves only when a test moves it.
package final class StillClock: SoundClock {
    package let startingTime = 0
    private let clock = TestClock()
    private let start: TestClock.Instant

    package init() { start = clock.now }

    package var now: Microseconds { 1_000_000 + Int(start.duration(to: clock.now).attoseconds / 1_000_000_000_000) }

    package func sleep(until moment: Microseconds) async throws {
        try await clock.sleep(until: start.advanced(by: .microseconds(moment - 1_000_000)), tolerance: nil)
    }

    package func advance(by time: Microseconds) { clock.advance(by: .microseconds(time)) }
}
