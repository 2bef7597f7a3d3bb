import MediaModel

package enum PlaybackState: String, Codable, CaseIterable, Sendable {
    case playing, paused, stopped, buffering
    /// The player refuses to say.
    case unknown

    package var isMoving: Bool { self == .playing || self == .buffering }
}

package enum RepeatMode: String, Codable, CaseIterable, Sendable {
    case off, all, one
}

package struct PlayMode: Codable, Equatable, Sendable {
    package var shuffle: Bool
    package var repeats: RepeatMode

    package init(shuffle: Bool = false, repeats: RepeatMode = .off) {
        self.shuffle = shuffle
        self.repeats = repeats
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
    /// False if that failure has nothing to do with the media, so that no other format would help.
    package var blamesMedia = true
    /// True if it stopped because the track ran out. With nil, the hub judges by the last position it saw.
    package var reachedEnd: Bool?
    /// True if it names a track by the address that it was given, and from the moment that `play` returns. Any other
    /// address is then someone else's.
    package var isAddressExact = false
    /// Whether `follow` is reporting changes. Until it does, the hub asks every second.
    package var isFollowed = false
    /// For a `QueueKeeper`: anything that differs after each change of its queue.
    package var queueVersion: String?
    package var isGapless: Bool?
    /// Whether the hub can seek in this track although the player cannot, by starting another stream.
    package var seeksByRestarting = false
    /// What the hub does for this track, and which tracks of it there are to choose from.
    package var delivery: Delivery?
    package var tracks: TrackMenu?
    /// For a `QueueKeeper`: the current entry's place, from 0.
    package var queueIndex: Int?
    package var queueLength: Int?
    /// For a `Room`: anything that differs after it has joined or left a group.
    package var group: String?

    package var isMoving: Bool { state.isMoving }

    package init(state: PlaybackState, track: Track? = nil, position: Double? = nil) {
        self.state = state
        self.track = track
        self.position = position
    }
}
