import MediaModel

/// How one player gets one item.
package struct Plan: Equatable, Sendable {
    /// Nil if the player gets the media's own bytes.
    package var conversion: Conversion?
    /// What the player is told, in its own spelling.
    package var mimeType: String?
    package var delivery: Delivery
    /// Text that goes beside the video, in the form that the player reads.
    package var subtitles: TrackSelection.Subtitles?
    /// All that the player can switch between, if it is given several.
    package var subtitleOptions: [TrackSelection.Subtitles] = []
    /// False if `subtitles` are only there for the player's own menu to switch on.
    package var showsSubtitles = true
    /// For a player that is told which of the file's tracks to play.
    package var fragment: TrackFragment?
}

/// What counts for a plan besides the media and the player.
package struct PlanningContext: Sendable {
    package var preference = LanguagePreference()
    /// Where the playing begins, in seconds.
    package var start = 0.0
    package var caution = Caution()
    /// Whether the player must be able to seek by itself, as one with its own queue must.
    package var needsOwnSeeking = false
    /// The tallest picture that this machine encodes as fast as it plays, if there is such a limit.
    package var tallestPicture: Int?

    package init() {}
}
