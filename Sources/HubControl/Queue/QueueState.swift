/// One player's queue, less what its entries are. It is cheap to copy, and outlives the hub.
struct QueueState: Sendable {
    /// The part that changes as it plays.
    struct Progress: Equatable, Sendable {
        var current: Int?
        /// Nil unless the player is on this queue.
        var watch: TrackWatch?
        /// The process that last gave the player a track. With no hub running, it alone may give the next.
        var owner: Int?
        /// Whether the last entry has been played, so that one added now is what comes next.
        var hasRunOut = false
        var slideSeconds = 8.0
        var isGapless = true
    }

    var queue = PlayQueue()

    var progress = Progress()
}
