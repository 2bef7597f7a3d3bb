import HubCore
import MediaModel

/// Decides when a sleep timer fades and when it ends. It is told the time, in seconds of the calendar.
struct Countdown {
    enum Step: Equatable {
        /// For this many seconds, at the room's own volume.
        case wait(Double)
        /// To this share of that volume.
        case fade(Double)
        case sleep
        /// It ends and leaves the room alone.
        case lapse
    }

    /// After the hub was away for longer, what plays is somebody's new choice.
    static let longestDelay = 600.0
    private static let longestFade = 30.0
    /// A track's last words should still be heard.
    private static let fadeBeforeEnd = 8.0
    /// Positions come in whole seconds, and late.
    private static let endMargin = 1.5
    private static let longestWaitForEnd = 12 * 3600.0

    let setAt: Double
    /// Nil for the end of the track.
    let deadline: Double?
    /// When the track that was last seen playing should end.
    private var expectedEnd: Double?
    private var stoppedSince: Double?
    /// Whether it was set on a track that stood paused at its very end, as the last sleep timer leaves one.
    private var isAtFormerEnd: Bool?

    init(setAt: Double, deadline: Double?) {
        self.setAt = setAt
        self.deadline = deadline
    }

    /// - Parameters:
    ///   - status: Needed only for the end of the track. Nil if the player does not answer.
    ///   - breaks: Places in the track, in seconds, that count as its end: a book's chapters.
    mutating func step(at now: Double, status: PlayerStatus?, breaks: [Double] = []) -> Step {
        guard let deadline else { return stepToEnd(at: now, status: status, breaks: breaks) }
        let remaining = deadline - now
        let fade = min(Self.longestFade, (deadline - setAt) / 2)
        if remaining <= 0 { return remaining < -Self.longestDelay ? .lapse : .sleep }
        return remaining <= fade ? .fade(remaining / fade) : .wait(min(remaining - fade, 30))
    }

    private mutating func stepToEnd(at now: Double, status: PlayerStatus?, breaks: [Double]) -> Step {
        guard now - setAt < Self.longestWaitForEnd else { return .lapse }
        guard let status else { return .wait(5) }
        let position = status.position ?? 0
        let end = breaks.first { $0 > position + 0.5 } ?? status.duration
        let remaining = end.map { $0 - position }
        isAtFormerEnd = (isAtFormerEnd ?? (status.state == .paused)) && remaining ?? .infinity <= 3
        // The player may have gone on between two looks.
        let wasEnding = expectedEnd.map { $0 - now <= 3 } ?? false
        if wasEnding, status.state != .paused, status.state != .playing || remaining ?? .infinity > 6 { return .sleep }
        expectedEnd = nil
        stoppedSince = status.state == .stopped ? stoppedSince ?? now : nil
        if let stoppedSince, now - stoppedSince >= 10 { return .lapse }
        guard status.state == .playing, isAtFormerEnd != true else { return .wait(2) }
        guard let remaining else { return status.kind == .radio ? .lapse : .wait(2) }
        expectedEnd = now + remaining
        if remaining <= Self.endMargin { return .sleep }
        let untilSilence = remaining - Self.endMargin
        return untilSilence <= Self.fadeBeforeEnd
            ? .fade(untilSilence / Self.fadeBeforeEnd) : .wait(min(2, untilSilence - Self.fadeBeforeEnd + 0.2))
    }
}
