import AirPlayKit
import HearthBase
import HearthNet
import HubCore
import MediaModel
import Synchronization

extension AirPlaySpeaker {
    /// Apple's own hang up unless they are told the progress every 25 seconds.
    private static let progressInterval = Duration.seconds(15)
    private static let coverBytes = 2 << 20

    func show(_ playing: GroupDisplay) {
        state.withLock { state in
            let hadStopped = exchange(&state.display, with: playing)?.status.state == .stopped
            state.isDismissed = playing.status.state == .stopped
            state.isCalled = !state.isDismissed && (state.isCalled || hadStopped)
        }
        displayChanges.send(())
    }

    /// Tells it the names, the cover and the progress of what it plays, until cancelled.
    func keepShowing(in session: AirPlaySession) async throws {
        var shownNames: [String?]?
        var shownCover: String?
        var lastWord = ContinuousClock.now
        while true {
            let changes = displayChanges.subscribe(keeping: 1)
            if let (display, progress) = playing() {
                let status = display.status
                let names = [status.title, status.artist, status.album]
                if location.habits.showsTitles, exchange(&shownNames, with: names) != names {
                    try await session.show(
                        title: status.title, artist: status.artist, album: status.album, from: progress.now)
                }
                try await session.showProgress(start: progress.start, now: progress.now, end: progress.end)
                lastWord = .now
                if location.habits.showsCovers, exchange(&shownCover, with: display.artwork) != display.artwork {
                    try await session.show(cover: await Self.cover(at: display.artwork), from: progress.now)
                }
            } else if lastWord + Self.progressInterval <= .now {
                try await session.keepAlive()
                lastWord = .now
            }
            await changes.waitForNext(atMost: lastWord + Self.progressInterval - .now)
            try Task.checkCancellation()
        }
    }

    /// What is playing, and the frames at which it begins, is now, and ends. Nil while nothing is.
    private func playing() -> (GroupDisplay, (start: UInt32, now: UInt32, end: UInt32))? {
        func frames(_ seconds: Double) -> UInt32 {
            UInt32(truncatingIfNeeded: AirPlay.frames(inMicroseconds: seconds * 1e6))
        }
        let time = clock.now
        return state.withLock { state in
            // A position stands still until its first sound is heard.
            guard let display = state.display, display.status.state == .playing,
                let begin = state.schedule?.span?.lowerBound,
                let told = state.schedule?.frame(at: max(display.time, begin)),
                let now = state.schedule?.frame(at: max(time, begin))
            else { return nil }
            let start = told &- frames(display.status.position ?? 0)
            return (display, (start, now, display.status.duration.map { start &+ frames($0) } ?? now))
        }
    }

    private static func cover(at url: String?) async -> (mimeType: String, bytes: [UInt8])? {
        guard let url else { return nil }
        var call = HTTPCall.media(url, timeout: .seconds(5))
        call.sizeLimit = coverBytes
        guard let reply = await attempt("Fetching a cover", call.send), reply.isSuccess,
            let type = reply.headers.contentType.map(MIMEType.canonical), ["image/jpeg", "image/png"].contains(type)
        else { return nil }
        return (type, reply.body)
    }
}
