import HearthBase
import HubCore
import MediaModel
import RokuKit
import Synchronization

extension RokuFacet: LinkOpener, GaplessPlayer {
    func profile() -> PlayerProfile { is4K ? .roku4K : .rokuHD }

    func report() async throws -> PlayerReport {
        let state = try await client.state()
        return playing.withLock { $0.report(state, at: .now) }
    }

    func follow(changed: @escaping @Sendable () -> Void) async {
        playing.withLock { $0.followers += 1 }
        defer { playing.withLock { $0.followers -= 1 } }
        await attempt("Watching the Roku") { try await client.watch { _ in changed() } }
    }

    /// A launch restarts the app, so one that is in front is handed the track as input.
    func play(_ track: Track) async throws {
        let receiver = try await client.mediaReceiver()
        let screen = await attempt("Asking for the Roku's app", client.activeApp)
        let isInFront = screen?.app?.id == receiver.app && screen?.screensaver == nil
        try await client.perform(RokuMedia(track).request(for: receiver, isInFront: isInFront))
        playing.withLock { $0.begin(track, in: receiver.app, at: .now) }
    }

    func preload(_ track: Track?) async throws {
        let (app, next) = playing.withLock { ($0.cast?.app, $0.next) }
        guard let track else {
            if next != nil { throw Failure(.unsupported, "It cannot be told to forget its next track.") }
            return
        }
        guard let app, app != RokuMedia.Receiver.builtInID else {
            throw Failure(.unsupported, "Only Media Assistant takes a next track.")
        }
        try await client.perform(RokuMedia(track).request(enqueuingIn: app))
        playing.withLock { $0.next = track }
    }

    func hasApp(for link: String) -> Bool { AppLink(link) != nil }

    func open(link: String) async throws {
        guard let content = AppLink(link) else { throw Failure(.invalid, "The Roku has no app for \(link).") }
        do {
            try await client.perform(content.request)
        } catch let failure as Failure where failure == RokuFailure.notFound {
            throw Failure(
                .unsupported, "The Roku lacks the \(content.appName) app.", hint: "Install it from the Streaming Store."
            )
        }
        playing.withLock { $0.forget() }
    }

    /// A key that is pressed while the app is still opening its media is lost.
    func pause() async throws {
        let deadline = ContinuousClock.now + .seconds(5)
        while .now < deadline, await attempt("Asking for the Roku's player", client.mediaPlayer)?.state == .buffering {
            try await Task.sleep(for: .milliseconds(100))
        }
        try await client.setPaused(true)
    }

    func resume() async throws { try await client.setPaused(false) }

    /// There is no stop command, but every app stops when it is left.
    func stop() async throws {
        if try await report().state != .stopped { try await client.press([.home]) }
        playing.withLock { $0.forget() }
    }
}

extension RokuMedia {
    fileprivate init(_ track: Track) {
        let mimeType = track.mimeType ?? (track.kind == .video ? "video/mp4" : "audio/mpeg")
        self.init(url: track.url, mimeType: mimeType, title: track.title)
        artist = track.artist
        album = track.album
        artwork = track.artwork
        isSoundOnly = track.kind == .audio || track.kind == .radio
        isLive = track.kind == .radio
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
