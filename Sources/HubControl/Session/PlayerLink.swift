import HearthBase
import HubCore
import MediaModel

/// One player as its queue sees it.
struct PlayerLink: Sendable {
    let player: any Player
    /// The device's name, for errors.
    let name: String
    let negotiator: @Sendable () async -> FormatNegotiator
    /// The items behind tracks that the player reports, which the hub may have converted or relayed for it.
    let originals: @Sendable ([Track]) throws -> [MediaItem]

    var canSeek: Bool { player.offering(.seek) != nil }

    func seek(to seconds: Double) async throws {
        guard let seeker = player.offering(.seek) else {
            throw Failure.cannot(.seek, device: name, advice: player.advice(lacking: .seek))
        }
        try await seeker.seek(to: seconds)
    }

    /// Winds a track that was just started. Players take a seek only once they play, and some drop an early one
    /// without a word, so the result is checked. If it fails, the track still plays.
    func wind(to seconds: Double) async {
        guard canSeek else { return }
        var seeksMade = 0
        for _ in 0..<100 where seeksMade < 4 {
            guard let report = await attempt("Asking \(name)", player.report), report.problem == nil else { return }
            let hasArrived = (report.position ?? seconds) >= seconds - 3
            if seeksMade > 0, hasArrived { return }
            if report.state == .playing {
                seeksMade += 1
                await attempt("Winding \(name)") { try await seek(to: seconds) }
            }
            await nap(for: .milliseconds(report.state == .playing ? 600 : 150))
        }
    }
}
