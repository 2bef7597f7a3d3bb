import Glibc
import HearthBase

/// A moment on a machine's monotonic clock, or the time between two.
package typealias Microseconds = Int

extension Microseconds {
    package init(seconds: Double) { self.init(clamping: seconds * 1e6) }
    package init(milliseconds: Int) { self = milliseconds * 1000 }

    package var asSeconds: Double { Double(self) / 1e6 }
}

/// The clock by which rooms are told when to play.
package protocol SoundClock: Sendable {
    var now: Microseconds { get }
    /// How much of it passes between deciding to play and the first sound's leaving for the rooms.
    var startingTime: Microseconds { get }
    func sleep(until moment: Microseconds) async throws
}

package struct MonotonicClock: SoundClock {
    package let startingTime = Microseconds(milliseconds: 10)

    package init() {}

    package var now: Microseconds {
        var time = timespec()
        clock_gettime(CLOCK_MONOTONIC, &time)
        return time.tv_sec * 1_000_000 + time.tv_nsec / 1000
    }

    package func sleep(until moment: Microseconds) async throws {
        try await Task.sleep(for: .microseconds(moment - now))
    }
}
