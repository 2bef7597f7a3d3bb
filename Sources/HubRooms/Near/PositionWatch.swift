import HubCore
import MediaModel

/// Works out when a player began, from positions that come in whole seconds: it looks for the moment of a tick.
struct PositionWatch {
    private static let pause = Duration.milliseconds(15)

    private var last: (position: Double, at: Microseconds)?

    /// Takes a report, and returns when position 0 was heard once that is known. It does no input or output.
    mutating func note(_ report: PlayerReport, at time: Microseconds) -> Microseconds? {
        guard report.state == .playing, let position = report.position else {
            last = nil
            return nil
        }
        defer { last = (position, time) }
        guard let last, position > last.position, position - last.position <= 1.5 else { return nil }
        return (last.at + time) / 2 - Microseconds(seconds: position)
    }

    /// Asks a player until that is known. Nil if its position has not moved within `patience`.
    static func origin(
        by clock: any SoundClock, within patience: Duration, asking report: () async throws -> PlayerReport
    ) async throws -> Microseconds? {
        var watch = PositionWatch()
        let deadline = ContinuousClock.now + patience
        while .now < deadline {
            let asked = clock.now
            let report = try await report()
            if let origin = watch.note(report, at: (asked + clock.now) / 2) { return origin }
            // A slow player is left as much time again as it took.
            try await Task.sleep(for: max(pause, .microseconds(clock.now - asked)))
        }
        return nil
    }
}
