import HearthBase
import HubCore

extension LiveTrack {
    /// How long a player may leave its stream unread.
    private static var longestAbsence: Duration { .seconds(20) }

    /// Follows a player of an outlet's sound until it stops or goes on to something else.
    ///
    /// - Parameter playing: Is told each position while it plays, and returns how long to wait for the next.
    /// - Returns: Whether it should be given the stream anew.
    func watch(isRead: () -> Bool, playing: (Double?) -> Duration) async throws -> Bool {
        var hasPlayed = false
        let start = ContinuousClock.now
        var lastRead = start
        while true {
            let told: PlayerReport?
            do { told = try await report() } catch is Failure {
                // A player that does not answer may still be playing, which its reading shows.
                told = PlayerReport(state: .buffering)
            }
            guard let told else { return false }
            if let problem = told.problem, told.track != nil { throw Failure(.refused, problem) }
            let isSilent = told.state == .stopped || told.state == .paused
            if hasPlayed, isSilent { return false }
            var pause = Duration.milliseconds(200)
            if isRead() {
                if start.duration(to: .now) > SoundOutlet.longestStream { return true }
                lastRead = .now
                if told.state == .playing {
                    hasPlayed = true
                    pause = playing(told.position)
                }
            }
            guard lastRead.duration(to: .now) < Self.longestAbsence else { throw Failure.soundNotFetched }
            try await Task.sleep(for: pause)
        }
    }
}
