import MediaModel

/// Plays what is live on any player. The feature that keeps the queues offers it to the one that has the streams.
package protocol LivePlayback: Sendable {
    /// Starts `item`, and keeps the player's queue for afterwards.
    func interrupt(_ player: Device, with item: MediaItem) async throws -> any LiveTrack
}

/// A live stream that a player was given.
package protocol LiveTrack: Sendable {
    /// The address of the form that it took.
    var url: String { get }

    /// What the player says of it. Nil if it has gone on to something else.
    func report() async throws -> PlayerReport?
    /// Has the hub show the names and the cover of `item` for it from now on.
    func retitle(as item: MediaItem) async throws
    /// Stops the player, unless it has gone on to something else.
    func stop() async throws
}
