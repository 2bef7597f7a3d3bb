/// What plays for a device in place of its own players: its group, or the hub for a room that only takes samples.
package struct StandIn: Sendable {
    package let player: any GroupPlayer
    /// The device under whose id the queue is kept.
    package let leaderID: String
    /// True for the last room of a group, if that has a player of its own to go back to.
    package let isSpare: Bool

    package init(player: any GroupPlayer, leaderID: String, isSpare: Bool) {
        self.isSpare = isSpare
        self.player = player
        self.leaderID = leaderID
    }

    /// The features of a device's own that it hides.
    static let replaced: Set<Feature> = [.play, .audio, .video, .photos, .live, .seek, .gapless, .queue, .links]
}

/// The player of a group. It decodes in the hub.
package protocol GroupPlayer: AnyObject, WindingPlayer, GaplessPlayer {
    /// Called before a queue is replaced. A room that is alone and has a player of its own is given back to that.
    func retireIfSpare() async
}
