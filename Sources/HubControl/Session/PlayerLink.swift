import HearthBase
import HubCore
import MediaModel

/// One player as its queue sees it.
///
/// Some players accept a command and go on reporting the state before it for a moment. The commands here return
/// once that moment is over, so that no such report is shown or acted on.
struct PlayerLink: Sendable {
    let player: any Player
    /// The device's name, for errors.
    let name: String
    let negotiator: @Sendable () async -> FormatNegotiator
    /// The items behind tracks that the player reports, which the hub may have converted or relayed for it.
    let originals: @Sendable ([Track]) throws -> [MediaItem]

    var canSeek: Bool { player.offering(.seek) != nil }

    @Sendable func play(_ cue: Cue) async throws {
        guard cue.needsWinding, let winder = player as? any WindingPlayer else {
            return try await player.play(cue.track)
        }
        try await winder.play(cue.track, from: cue.start)
    }

    func pause() async throws {
        try await player.pause()
        await settle { $0.state != .playing }
    }

    func resume() async throws {
        try await player.resume()
        await settle(until: \.isMoving)
    }

    func stop() async throws {
        try await player.stop()
        await settle { $0.state == .stopped }
    }

    func seek(to seconds: Double) async throws {
        guard let seeker = player.offering(.seek) else {
            throw Failure.cannot(.seek, device: name, advice: player.advice(lacking: .seek))
        }
        try await seeker.seek(to: seconds)
        await settle { report in
            guard report.state != .stopped, let position = report.position else { return true }
            // Some land a frame early, and for a moment would show 0:59 for 1:00.
            let second = seconds.rounded(.down)
            let isJustShort = report.isMoving && (second - 1..<second).contains(position)
            return abs(position - seconds) <= 2 && !isJustShort
        }
    }

    /// Waits until the player reports what a command was to bring about, but not for long: it may never.
    func settle(until isOutcome: (PlayerReport) -> Bool) async {
        _ = await settled(player.report) { $0.problem != nil || isOutcome($0) }
    }

    /// Waits for a track that was just started to be past its buffering.
    func waitUntilPlaying() async {
        _ = await settled(player.report, within: .seconds(10)) { $0.problem != nil || $0.state == .playing }
    }

    /// Winds a track that was just started. Players take a seek only once they play, and some drop an early one
    /// without a word, so the result is checked. If it fails, the track still plays.
    func wind(to seconds: Double) async {
        guard let seeker = player.offering(.seek) else { return }
        var seeksMade = 0
        for _ in 0..<100 where seeksMade < 4 {
            guard let report = await attempt("Asking \(name)", player.report), report.problem == nil else { return }
            let hasArrived = (report.position ?? seconds) >= seconds - 3
            if seeksMade > 0, hasArrived { return }
            if report.state == .playing {
                seeksMade += 1
                await attempt("Winding \(name)") { try await seeker.seek(to: seconds) }
            }
            await nap(for: .milliseconds(report.state == .playing ? 600 : 150))
        }
    }
}

/// Asks a device until its answer is the outcome of a command, and returns the last answer. Nil if it fails to answer.
package func settled<Value>(
    _ ask: () async throws -> Value, within limit: Duration = .milliseconds(1500), isOutcome: (Value) -> Bool
) async -> Value? {
    let deadline = ContinuousClock.now + limit
    while let answer = await attempt("Asking for an outcome", ask) {
        guard !isOutcome(answer), .now < deadline, await nap(for: .milliseconds(50)) else { return answer }
    }
    return nil
}
