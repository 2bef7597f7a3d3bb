import HubCore
import MediaModel
import Synchronization

extension Playback: LivePlayback {
    package func interrupt(_ player: Device, with item: MediaItem) async throws -> any LiveTrack {
        try await using(player.id) { session, device in
            try device.check(.live)
            try device.check(Feature(playing: item.info.kind))
            return Interruption(url: try await session.interrupt(with: item), session: session)
        }
    }
}

private final class Interruption: LiveTrack {
    /// How long a player may go on reporting its former track.
    private static let startingTime = Duration.seconds(12)

    private let url: String
    private let session: PlayerSession
    private let start = ContinuousClock.now
    private let wasSeen = Atomic(false)

    init(url: String, session: PlayerSession) {
        self.url = url
        self.session = session
    }

    func report() async throws -> PlayerReport? {
        let report = try await session.link.player.report()
        guard let track = report.track, !track.url.isEmpty else { return report }
        if track.isAt(url) {
            wasSeen.store(true, ordering: .relaxed)
            return report
        }
        let mayBeStale = !wasSeen.load(ordering: .relaxed) && start.duration(to: .now) < Self.startingTime
        return mayBeStale ? PlayerReport(state: .buffering) : nil
    }

    func stop() async throws {
        let player = await session.link.player
        guard try await player.report().track?.isAt(url) == true else { return }
        try await player.stop()
        session.nudge()
    }
}
