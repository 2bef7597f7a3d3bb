/// What really happened on a simulated player's side, whatever the hub says of it.
package struct PlayerFacts: Equatable, Sendable {
    package enum State: Sendable { case stopped, buffering, playing, paused }

    package var state = State.stopped
    /// Where it fetches the current track.
    package var url: String?
    package var title: String?
    package var artist: String?
    /// In seconds.
    package var position = 0.0
    /// The position at which it will end the track.
    package var length: Double?
    /// The first bytes that it got from `url`.
    package var fetched: [UInt8] = []
    /// For a player that is sent samples, and fetches nothing: the one that it is playing.
    package var heard: Int16?
    /// What it will go on to by itself.
    package var nextURL: String?
    /// The titles in its own queue.
    package var queue: [String] = []
    /// The title of each track that it started, in order.
    package var played: [String] = []
    package var volume = 0
    package var isMuted = false

    package init() {}
}
