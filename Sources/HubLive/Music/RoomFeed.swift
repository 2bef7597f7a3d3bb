import HearthBase
import HubCore
import MediaModel
import Synchronization

/// Plays a stream's music in one room, in place of its queue. The room is left alone until there is something to
/// hear, and is stopped at a flush, since a player may have many seconds in hand.
package final class RoomFeed: LiveSink {
    /// Silence may come with this much noise.
    private static let dither: UInt16 = 2

    private struct State {
        var titles = LiveTitles()
        var take: Take?
        var deafUntil = ContinuousClock.now
    }

    private let core: Core
    private let playback: any LivePlayback
    private let outlets: SoundOutlets
    private let room: String
    private let title: String
    private let state = Mutex(State())
    private let takes = AsyncStream<Take>.makeStream(bufferingPolicy: .bufferingNewest(1))

    /// - Parameter title: What the room shows for music that has none.
    package init(_ core: Core, playback: any LivePlayback, outlets: SoundOutlets, room: String, title: String) {
        self.core = core
        self.playback = playback
        self.outlets = outlets
        self.room = room
        self.title = title
    }

    package var codec: VideoCodec? { nil }

    package func send(_ music: LiveMusic) {
        state.withLock { state in
            if case .samples(let samples) = music, state.take?.hasEnded != false {
                guard state.deafUntil <= .now, samples.contains(where: { $0.magnitude > Self.dither }) else { return }
                let take = Take(titles: state.titles)
                state.take = take
                takes.continuation.yield(take)
            }
            state.take?.take(music)
            switch music {
            case .samples: break
            case .titles(let titles): state.titles = titles
            case .end: state.titles = LiveTitles()
            case .flush: state.deafUntil = .now + Take.straggling
            }
        }
    }

    /// Returns when someone stops the room in the midst of the music, or gives it something else to play.
    package func run() async throws {
        for await take in takes.stream where !take.hasEnded {
            defer { state.withLock { if $0.take === take { $0.take = nil } } }
            let wasTakenAway = try await core.devices.using(room, as: .player) { try await play(take, on: $0) }
            if wasTakenAway, !take.isDraining { return }
        }
    }

    /// Returns whether the room was taken away.
    private func play(_ take: Take, on player: Device) async throws -> Bool {
        let outlet = SoundOutlet(
            core, for: player, rate: LiveMusic.sampleRate, titles: { take.titles }, feed: take.feed)
        let wasTakenAway = Mutex(false)
        let started = Mutex<(any LiveTrack)?>(nil)
        try await outlets.serving(outlet) {
            var failure: (any Error)?
            do {
                try await race(take.padAfterEnd) { [self] in
                    var outcome = Outcome.dueForRenewal
                    while outcome == .dueForRenewal {
                        let track = try await playback.interrupt(player, with: outlet.item(titled: title))
                        started.withLock { $0 = track }
                        outcome = try await follow(track, of: take, at: outlet)
                    }
                    wasTakenAway.withLock { $0 = outcome == .takenAway }
                }
            } catch {
                failure = error
            }
            if let track = started.withLock({ $0 }) { await despiteCancellation(within: .seconds(3), track.stop) }
            if let failure { throw failure }
        }
        return wasTakenAway.withLock { $0 }
    }

    private enum Outcome { case ended, takenAway, dueForRenewal }

    private func follow(_ track: any LiveTrack, of take: Take, at outlet: SoundOutlet) async throws -> Outcome {
        try await withThrowingTaskGroup(of: Outcome.self) { [title] group in
            group.addTask {
                try await take.ended.value
                return .ended
            }
            group.addTask {
                let isDue = try await track.watch(isRead: { take.isRead }) { position in
                    if let position { take.note(position: position) }
                    return .milliseconds(500)
                }
                return isDue ? .dueForRenewal : .takenAway
            }
            group.addTask {
                for await _ in take.titleChanges() { try await track.retitle(as: outlet.item(titled: title)) }
                throw CancellationError()
            }
            defer { group.cancelAll() }
            return try await group.next() ?? .ended
        }
    }
}
