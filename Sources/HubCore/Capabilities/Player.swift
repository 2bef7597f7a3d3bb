import MediaModel

/// The capability to play one track at a time. The hub adds the queue, the choice of format and the live state.
package protocol Player: Facet {
    func profile() async -> PlayerProfile
    func report() async throws -> PlayerReport
    /// Calls `changed` whenever the loudness or `report()` has changed, other than in position, until cancelled.
    func follow(changed: @escaping @Sendable () -> Void) async

    /// Replaces whatever is playing, and starts.
    func play(_ track: Track) async throws
    func pause() async throws
    func resume() async throws
    func stop() async throws
}

/// A player that can be sent to a position. One that seeks only by a playlist's start has the feature without this.
package protocol SeekingPlayer: Player {
    func seek(to seconds: Double) async throws
}

/// A player that can begin a track in its middle.
package protocol WindingPlayer: SeekingPlayer {
    func play(_ track: Track, from seconds: Double) async throws
}

/// A player that may know its position to a millisecond, so that a group can take a song over from it unheard.
package protocol ExactlyPlaced: Player {
    /// In seconds, at the moment of its answer. Nil if it is not playing, or cannot tell.
    func exactPosition() async throws -> Double?
}

/// A player that goes on to a track that it was told of beforehand, without a gap. A `QueueKeeper` has the feature
/// without this.
package protocol GaplessPlayer: Player {
    /// Names the track to follow, or withdraws it. It throws `unsupported` if the player refuses that one.
    func preload(_ track: Track?) async throws
}

/// A player that is given all of a film's subtitles, and changes between them as it plays.
package protocol SubtitleSwitcher: Player {
    /// Shows the `subtitles` of the track that it is on. Returns false if it was not given those.
    func switchSubtitles(of track: Track) async throws -> Bool
}

/// A player on which other apps play without the device's other players knowing. The hub shows it while it is in use.
package protocol SharedPlayer: Player {}

/// A player with apps of its own for some web links.
package protocol LinkOpener: Player {
    func hasApp(for link: String) -> Bool
    func open(link: String) async throws
}

/// A player with a queue of its own, which plays on when the hub is off. Places count from 0.
package protocol QueueKeeper: Player {
    func queue() async throws -> [Track]
    /// How many entries its queue can hold.
    func capacity() async -> Int
    /// Puts tracks before the entry at `index`, or at the end for nil.
    func insert(_ tracks: [Track], at index: Int?) async throws
    func remove(at index: Int) async throws
    /// Moves an entry so that its place becomes `destination`.
    func move(from index: Int, to destination: Int) async throws
    func clear() async throws
    /// Plays the entry at `index`.
    func jump(to index: Int) async throws
    func next() async throws
    func previous() async throws
    func setMode(_ mode: PlayMode) async throws
}

package enum PlayCause {
    /// True while the hub goes on through a queue by itself. Nothing may then be taken from another sender.
    @TaskLocal package static var isAutomatic = false
}

extension Capability<any Player> {
    package static var play: Self { Self(.play) }
}

extension Capability<any SeekingPlayer> {
    package static var seek: Self { Self(.seek) }
}

extension Capability<any GaplessPlayer> {
    package static var gapless: Self { Self(.gapless) }
}

extension Capability<any LinkOpener> {
    package static var links: Self { Self(.links) }
}

extension Capability<any QueueKeeper> {
    package static var queue: Self { Self(.queue) }
}
