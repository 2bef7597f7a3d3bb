import HearthBase
import HubCore
import MediaModel
import SimulatorSupport
import Synchronization

/// The playing part of a player that a test makes up. It fetches what it is given, and its time passes only on demand.
package final class FakeDeck: Sendable {
    private let state = Mutex(PlayerFacts())
    private let reader = MediaReader()
    private let updates = Broadcast<Void>()

    package init() {}

    deinit { reader.end() }

    package var facts: PlayerFacts {
        var facts = state.withLock { $0 }
        facts.fetched = reader.head(of: facts.url)
        return facts
    }

    package func play(_ track: Track) {
        change { facts in
            facts.state = .playing
            facts.url = track.url
            facts.title = track.title
            facts.artist = track.artist
            facts.position = 0
            facts.length = track.duration
            facts.played.append(track.title ?? track.url)
        }
        reader.begin(track.url)
    }

    package func pause() { change { if $0.state == .playing { $0.state = .paused } } }
    package func resume() { change { if $0.url != nil { $0.state = .playing } } }

    package func stop() {
        reader.end()
        change { facts in
            facts.state = .stopped
            facts.position = 0
        }
    }

    /// Plays on, and returns whether the track has run out. It has then stopped.
    @discardableResult
    package func advance(by seconds: Double) -> Bool {
        change { if $0.state == .playing { $0.position += seconds } }
        let hasRunOut = state.withLock { $0.position >= ($0.length ?? .infinity) }
        if hasRunOut { stop() }
        return hasRunOut
    }

    package func change(_ edit: (inout PlayerFacts) -> Void) {
        state.withLock { edit(&$0) }
        updates.send(())
    }

    /// A tick now, and after each change.
    package func changes() -> AsyncStream<Void> { updates.subscribe(keeping: 1, startingWith: ()) }
}

extension PlaybackState {
    package init(_ state: PlayerFacts.State) {
        switch state {
        case .stopped: self = .stopped
        case .buffering: self = .buffering
        case .playing: self = .playing
        case .paused: self = .paused
        }
    }
}
