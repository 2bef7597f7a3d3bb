package enum PlaybackState: String, Codable, CaseIterable, Sendable {
    case playing, paused, stopped, buffering
}

package enum RepeatMode: String, Codable, CaseIterable, Sendable {
    case off, all, one
}

package struct PlayMode: Codable, Equatable, Sendable {
    package var shuffle: Bool
    package var repeats: RepeatMode

    package init(shuffle: Bool = false, repeats: RepeatMode = .off) {
        (self.shuffle, self.repeats) = (shuffle, repeats)
    }
}

/// What a player says of itself. Whatever it does not tell is nil.
package struct PlayerReport: Equatable, Sendable {
    package var state: PlaybackState
    /// Its `url` is how the hub knows whether its own queue is playing, so leave it empty rather than guess.
    package var track: Track?
    package var next: Track?
    /// In seconds.
    package var position: Double?
    package var mode: PlayMode?
    /// Why it stopped, if that was a failure.
    package var problem: String?
    /// True if it stopped because the track ran out. With nil, the hub judges by the last position it saw.
    package var reachedEnd: Bool?
    /// Whether `follow` is reporting changes. Until it does, the hub asks every second.
    package var isFollowed = false
    /// For a `QueueKeeper`: anything that differs after each change of its queue.
    package var queueVersion: String?
    var isGapless: Bool?
    /// For a `QueueKeeper`: the current entry's place, from 0.
    package var queueIndex: Int?
    package var queueLength: Int?
    /// For a `Room`: anything that differs after it has joined or left a group.
    package var group: String?

    package init(state: PlaybackState, track: Track? = nil, position: Double? = nil) {
        (self.state, self.track, self.position) = (state, track, position)
    }
}

/// The capability to play one track at a time. The hub adds the queue, the choice of format and the live state.
package protocol Player: Sendable {
    func formats() async -> PlayerFormats
    func report() async throws -> PlayerReport
    /// Calls `changed` whenever the loudness or `report()` has changed, other than in position, until cancelled.
    func follow(changed: @escaping @Sendable () -> Void) async

    /// Replaces whatever is playing, and starts.
    func play(_ track: Track) async throws
    /// Names the track to follow without a gap, or withdraws it. False if the player cannot do that.
    func preload(_ track: Track?) async throws -> Bool
    /// Opens a web link in an app of the player's own. False if it has none for that link.
    func open(link: String) async throws -> Bool

    func pause() async throws
    func resume() async throws
    func stop() async throws
    func seek(to seconds: Double) async throws
}

extension Player {
    package func follow(changed: @escaping @Sendable () -> Void) async {}
    package func preload(_ track: Track?) async throws -> Bool { false }
    package func open(link: String) async throws -> Bool { false }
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

/// The capability to set the loudness. Levels run from 0 to 100, whatever the device's own scale.
package protocol VolumeControl: Sendable {
    /// Whatever the device does not tell is nil.
    func loudness() async throws -> (level: Int?, isMuted: Bool?)
    func setVolume(_ level: Int) async throws
    func changeVolume(by steps: Int) async throws
    /// Mutes or unmutes; nil switches to the other.
    func setMuted(_ isMuted: Bool?) async throws
}
