import HearthBase
import HubCore
import MediaModel
import RokuKit
import Synchronization

/// What the hub knows of a Roku's playing that the Roku does not tell.
struct RokuPlaying {
    /// How long an app may take to start before a stopped player means that it has stopped.
    private static let startingTime = Duration.seconds(20)

    /// What was last handed over, and to which app. A Roku reports no title and no address.
    var cast: (track: Track, app: String)?
    /// Set until the cast has been seen to start.
    var startingSince: ContinuousClock.Instant?
    var followers = 0

    mutating func report(_ state: RokuState, at now: ContinuousClock.Instant) -> PlayerReport {
        let app = state.screen?.app
        let player = state.player
        let isOurs = cast != nil && app?.id == cast?.app
        var report = PlayerReport(state: PlaybackState(player?.state ?? .stopped))
        let hasFailed = isOurs && player?.hasFailed == true
        let hasStarted = isOurs && report.state != .stopped
        if hasFailed || hasStarted { startingSince = nil }
        if let startingSince, now - startingSince < Self.startingTime {
            report = PlayerReport(state: .buffering, track: cast?.track)
        } else if let app {
            report.track =
                isOurs ? cast?.track : Track(url: "", kind: .video, title: state.channel?.program ?? app.name)
            report.position = report.state == .stopped ? nil : player?.position?.inSeconds
            if let duration = player?.duration, player?.isLive == false { report.track?.duration = duration.inSeconds }
        }
        // Someone who leaves the app with the TV's own remote does not want the next track.
        let wasCutShort = !isOurs || hasFailed
        if report.state == .stopped, wasCutShort { report.reachedEnd = false }
        report.problem = hasFailed ? "The Roku could not play it." : nil
        report.isFollowed = followers > 0
        return report
    }
}

extension RokuFacet: LinkOpener {
    func formats() async -> PlayerFormats {
        var formats = PlayerFormats(mimeTypes: RokuMedia.formats.map(\.key), fetchesHTTPS: true)
        formats.refusedCodecs = ["av1", "dts", "truehd", "mpeg4", "mpeg2video", "vc1"]
        formats.liveSoundType = "audio/mpeg"
        return formats
    }

    func report() async throws -> PlayerReport {
        let state = try await client.state()
        return playing.withLock { $0.report(state, at: .now) }
    }

    func follow(changed: @escaping @Sendable () -> Void) async {
        playing.withLock { $0.followers += 1 }
        defer { playing.withLock { $0.followers -= 1 } }
        await attempt("Watching the Roku") { try await client.watch { _ in changed() } }
    }

    func play(_ track: Track) async throws {
        let receiver = try await client.mediaReceiver()
        let mimeType = track.mimeType ?? (track.kind == .video ? "video/mp4" : "audio/mpeg")
        var media = RokuMedia(url: track.url, mimeType: mimeType, title: track.title)
        media.artist = track.artist
        media.album = track.album
        media.artwork = track.artwork
        try await client.perform(media.request(for: receiver))
        playing.withLock {
            $0.cast = (track, receiver.app)
            $0.startingSince = .now
        }
    }

    func hasApp(for link: String) -> Bool { YouTubeLink(link) != nil }

    func open(link: String) async throws {
        guard let video = YouTubeLink(link) else { throw Failure(.invalid, "\(link) is no YouTube link.") }
        do {
            try await client.perform(video.request)
        } catch let failure as Failure where failure == RokuFailure.notFound {
            throw Failure(.unsupported, "The Roku lacks the YouTube app.", hint: "Install it from the Streaming Store.")
        }
        forgetCast()
    }

    func pause() async throws { try await client.setPaused(true) }
    func resume() async throws { try await client.setPaused(false) }

    /// There is no stop command, but every app stops when it is left.
    func stop() async throws {
        if try await report().state != .stopped { try await client.press([.home]) }
        forgetCast()
    }

    private func forgetCast() {
        playing.withLock {
            $0.cast = nil
            $0.startingSince = nil
        }
    }
}

extension RokuFacet: VolumeControl {
    func loudness() async throws -> (level: Int?, isMuted: Bool?) {
        let audio = try await client.speakers()
        return (audio?.volume, audio?.isMuted)
    }

    func setVolume(_ level: Int) async throws { try await client.setVolume(level) }
    func changeVolume(by steps: Int) async throws { try await client.stepVolume(by: steps) }
    func setMuted(_ isMuted: Bool?) async throws { try await client.setMuted(isMuted) }
}
