import MediaConversion
import MediaModel

/// A queue entry as a player is given it.
struct Cue: Equatable, Sendable {
    /// What has been tried for this entry. It is not saved.
    struct Trial: Equatable, Sendable {
        /// The kind of media, under which a lesson is kept.
        let kind: String
        let caution: Caution
        /// This cue's, and those of the ones that failed before it.
        var addresses: [String]
    }

    let entry: Int
    var track: Track
    /// For a conversion that the player cannot seek in: how far into the media its stream begins.
    var offset: Double?
    /// Whether the player gets it from the hub, and so loses it when the hub stops.
    var needsHub = false
    /// Whether the hub seeks by giving the player another cue.
    var seeksByRestarting = false
    var delivery: Delivery?
    var menu: TrackMenu?

    /// Where in the media the playing is to begin, and whether the player must be told so once it plays.
    var start = 0.0
    var needsWinding = false
    var trial: Trial?
}
