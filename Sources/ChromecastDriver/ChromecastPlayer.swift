import ChromecastKit
import HearthBase
import HubCore
import MediaModel

/// A Cast device or group as a player.
struct ChromecastPlayer: WindingPlayer, GaplessPlayer, SubtitleSwitcher, SharedPlayer {
    let record: FacetRecord
    let sender: CastSender

    func profile() -> PlayerProfile { .chromecast(model: record.model, showsVideo: record.features.contains(.video)) }

    func report() async throws -> PlayerReport {
        var report = PlayerReport(try await sender.state())
        report.isFollowed = sender.isFollowed
        return report
    }

    func follow(changed: @escaping @Sendable () -> Void) async { await sender.follow(changed: changed) }

    func play(_ track: Track) async throws { try await play(track, from: 0) }
    func play(_ track: Track, from seconds: Double) async throws { try await sender.load(track, from: seconds) }
    func preload(_ track: Track?) async throws { try await sender.preload(track) }
    func pause() async throws { try await sender.pause() }
    func resume() async throws { try await sender.resume() }
    func stop() async throws { try await sender.stop() }
    func seek(to seconds: Double) async throws { try await sender.seek(to: seconds) }

    func switchSubtitles(of track: Track) async throws -> Bool { try await sender.show(subtitles: track.subtitles) }
}

extension ChromecastPlayer: VolumeControl {
    func loudness() async throws -> (level: Int?, isMuted: Bool?) {
        let state = try await sender.knownState()
        return (state.volume, state.isMuted)
    }

    func setVolume(_ level: Int) async throws { try await sender.setVolume(level.asVolume) }

    func changeVolume(by steps: Int) async throws {
        try await setVolume((sender.state().volume ?? 0) + steps.asVolumeChange)
    }

    func setMuted(_ isMuted: Bool?) async throws {
        let wasMuted = try await sender.state().isMuted == true
        try await sender.setMuted(isMuted ?? !wasMuted)
    }
}

extension PlayerReport {
    /// Another app always has a track with an address, even while it plays nothing, so that the hub stands back.
    init(_ receiver: ReceiverState) {
        self.init(state: .stopped)
        isAddressExact = true
        guard let app = receiver.app else {
            reachedEnd = false
            return
        }
        track = receiver.media?.track
        if let media = receiver.media { describe(media) }
        guard !app.isDefaultMediaReceiver else { return }
        var other = track ?? Track(url: "", kind: .video)
        other.url = "cast:\(app.id)/\(other.url)"
        other.album = other.album ?? (other.title == nil ? nil : app.name)
        other.title = other.title ?? app.name
        track = other
        problem = nil
        // Such as a mirrored screen.
        if !app.speaksMedia { state = .playing }
    }

    private mutating func describe(_ media: MediaSession) {
        position = media.isOver ? nil : media.position
        switch media.state {
        case .buffering: state = .buffering
        case .playing: state = .playing
        case .paused: state = .paused
        case .over(let ending):
            reachedEnd = ending.map { $0 == .finished }
            problem = ending == .failed ? "The Cast device could not play it." : nil
        }
    }
}
