import HubCore

/// Judges from a player's statuses whether an alarm's sound is waking anyone. It is told the seconds since that was started.
struct WakeWatch {
    enum Verdict: Equatable {
        case keepWatching
        /// It has played for long enough, or someone is up and has paused it or played something else.
        case done
        case failed(String)
        /// It has stopped or stands still, which is a failure only if its source has died.
        case suspect
    }

    private static let watchTime = 120.0
    private static let patience = 15.0

    private let queueVersion: String?
    private var hasPlayed = false
    private var position: Double?
    private var movedAt = 0.0

    /// - Parameter status: That with which it was started.
    init(from status: PlayerStatus) { queueVersion = status.queueVersion }

    mutating func observe(_ status: PlayerStatus, after seconds: Double) -> Verdict {
        guard status.state != .paused, status.queueVersion == queueVersion, seconds < Self.watchTime else {
            return .done
        }
        if status.state == .playing {
            hasPlayed = true
            if status.position == nil || status.position != position { movedAt = seconds }
            position = status.position
        }
        if status.state == .stopped, let problem = status.problem { return .failed(problem) }
        if status.state == .stopped, hasPlayed { return .suspect }
        guard seconds - movedAt > Self.patience else { return .keepWatching }
        movedAt = seconds
        return hasPlayed ? .suspect : .failed("It did not start to play.")
    }
}
