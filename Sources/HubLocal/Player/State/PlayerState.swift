import HearthBase
import HubCore
import MediaEngine
import MediaModel

/// Everything about this machine's player, as one value that all its controllers read and change.
///
/// It does nothing itself: what the engine should do collects in `commands`.
package struct PlayerState: Sendable {
    /// In the order in which controllers list them. The names are saved.
    package enum Source: String, CaseIterable, Sendable {
        case playlist = "Playlist"
        case radio = "Radio"
        case cast = "UpnpAv"
    }

    package enum Phase: Sendable { case stopped, buffering, playing, paused }

    /// What outlives the process, besides the playlist's tracks.
    package struct Settings: Equatable, Sendable {
        package var source = Source.playlist
        package var isInStandby = false
        package var loudness = VolumeSettings()
        package var currentID: UInt32 = 0
        package var playlistMode = PlayMode()
        /// Apart from the playlist's, or a repeat left on there would trap a controller that waits for its track to end.
        package var castMode = PlayMode()
        package var channel: RendererTrack?
        package var presetID: UInt32 = 0
    }

    /// The track in hand, from when it is chosen until another is.
    package struct Progress: Sendable {
        package var position = 0.0
        package var details: StreamDetails?
        package var streamTitle: String?
        package var detailsCount: UInt32 = 0
        package var titleCount: UInt32 = 0
        /// If the track's address turned out to be an M3U or PLS file: its entries, and which is playing.
        var parts: [String] = []
        var part = 0
        var listsOpened = 0
        var hasPlayed = false
        var reconnections = 0
    }

    let metadataFormat: (any MetadataFormat)?
    package var settings = Settings()
    package var playlist = RendererPlaylist()
    package var presets: [(id: UInt32, track: RendererTrack)] = []
    package var presetsToken: UInt32 = 0
    package var cast: RendererTrack?
    package var nextCast: RendererTrack?
    /// What can be played, once a controller has asked.
    package var mimeTypes: [String]?

    package var phase = Phase.stopped
    package var progress = Progress()
    package var trackCount: UInt32 = 0
    /// Why the last track could not be played. It stays until something plays or is chosen.
    package var failure: Failure?
    var failuresInARow = 0
    /// A line for the log, until it has been written.
    var complaint: String?

    var commands: [PlayerCommand] = []
    /// What the engine has been given, by ticket.
    var loadedTicket: Int?
    var upcoming: (ticket: Int, successor: Successor)?
    private var lastTicket = 0
    private var sentLevels = SoundLevels()

    /// The track that follows the current one by itself.
    package struct Successor: Equatable, Sendable {
        package let track: RendererTrack
        /// Its place in the playlist, if it has one.
        var id: UInt32?
    }

    init(metadataFormat: (any MetadataFormat)? = nil) { self.metadataFormat = metadataFormat }

    package var source: Source { settings.source }
    package var isActive: Bool { phase == .playing || phase == .buffering }

    package var track: RendererTrack? {
        switch source {
        case .playlist: playlist[settings.currentID]
        case .radio: settings.channel
        case .cast: cast
        }
    }

    package var mode: PlayMode { source == .cast ? settings.castMode : settings.playlistMode }

    package var duration: Double? { isLive ? nil : progress.details?.duration }

    /// Whether the stream has no end, so that an end means a lost connection.
    package var isLive: Bool {
        guard let details = progress.details, details.isOpenEnded else { return false }
        return details.isBroadcast || source == .radio
    }

    package var canPause: Bool { track != nil && !isLive }
    package var canSeek: Bool { track != nil && !isLive && (progress.details?.canSeek ?? (source != .radio)) }

    var successor: Successor? {
        if mode.repeats == .one, source != .radio { return track.map { Successor(track: $0) } }
        return following
    }

    /// Where "next" leads.
    package var following: Successor? {
        switch source {
        case .playlist: neighbour(step: 1)
        case .radio: nil
        case .cast: (nextCast ?? (mode.repeats == .all ? cast : nil)).map { Successor(track: $0) }
        }
    }

    package var preceding: Successor? { source == .playlist ? neighbour(step: -1) : nil }

    private func neighbour(step: Int) -> Successor? {
        let id = playlist.neighbour(of: settings.currentID, step: step, wrapping: mode.repeats != .off)
        return id.flatMap { id in playlist[id].map { Successor(track: $0, id: id) } }
    }

    /// Hands over what the engine must do to match the state.
    mutating func takeCommands() -> [PlayerCommand] {
        let levels = settings.loudness.levels
        if exchange(&sentLevels, with: levels) != levels { commands.insert(.setLevels(levels), at: 0) }

        let wanted = loadedTicket != nil && !isLive && !hasMoreParts ? successor : nil
        if wanted != upcoming?.successor {
            let next = wanted.map { item(for: $0.track) }
            upcoming = wanted.map { (lastTicket, $0) }
            commands.append(.setNext(next))
        }
        return exchange(&commands, with: [])
    }

    var hasMoreParts: Bool { progress.part + 1 < progress.parts.count }

    /// Has the engine open the current track at the current position.
    package mutating func load(paused: Bool = false, delay: Double = 0) {
        guard var track else { return halt() }
        if progress.parts.indices.contains(progress.part) {
            // A list's author is not the caller, so its entries get none of the caller's rights.
            track = RendererTrack(uri: progress.parts[progress.part])
        }
        let current = item(for: track)
        commands.append(.load(current, from: progress.position, paused: paused, delay: delay))
        loadedTicket = current.ticket
        upcoming = nil
        phase = paused ? .paused : .buffering
        settings.isInStandby = false
    }

    package mutating func halt() {
        if loadedTicket != nil { commands.append(.stop) }
        loadedTicket = nil
        upcoming = nil
        phase = .stopped
        progress.position = 0
    }

    /// Notes that the current track is now another one.
    package mutating func beginTrack() {
        trackCount &+= 1
        progress = Progress()
    }

    mutating func move(to successor: Successor) {
        if let id = successor.id { settings.currentID = id }
        if source == .cast, successor.track == nextCast {
            cast = nextCast
            nextCast = nil
        }
        beginTrack()
    }

    private mutating func item(for track: RendererTrack) -> PlayerItem {
        lastTicket += 1
        var item = PlayerItem(ticket: lastTicket, url: track.uri.trimmed)
        let described = metadataFormat?.track(in: track.metadata)
        item.subtitleURL = described?.subtitles
        item.expectsPicture = described?.kind == .video || described?.kind == .image
        item.namedBy = track.namedBy
        return item
    }
}
