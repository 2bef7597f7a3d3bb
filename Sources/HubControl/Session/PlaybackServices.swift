import HearthBase
import HearthNet
import HubCore
import MediaConversion
import MediaModel

/// What all players' sessions share.
struct PlaybackServices: Sendable {
    let core: Core
    let store: PlaybackStore
    let sources: MediaSources
    let converter: Converter
    let streams: Streams
    let languages: Languages
    let files: CastLibrary
    let artwork: Artwork
    /// Changes of one device's loudness take turns, so that relative ones add up.
    let volumeTurns = KeyedLock(patience: .seconds(20))

    init(_ core: Core) throws {
        self.core = core
        store = try PlaybackStore(
            core.store, libraries: { core.libraryOrigins }, announceProgress: { core.events.send(.progressChanged) })
        sources = MediaSources(mediaPort: core.mediaPort)
        converter = Converter(folder: core.options.folders.cache + "/segments", tasks: core.tasks)
        streams = Streams(core, sources: sources, converter: converter)
        languages = Languages(settings: core.settings)
        files = CastLibrary(core, converter: converter)
        artwork = Artwork(mediaPort: core.mediaPort)
        core.mediaPort.mountAcrossOrigins("/\(Streams.prefix)/") { [streams] in try await streams.respond(to: $0) }
    }

    var isServing: Bool { core.options.isServing }

    func link(to player: any Player, of device: Device) -> PlayerLink {
        let origin: @Sendable () async throws -> String = {
            try core.mediaPort.origin(for: await IPv4Address.resolve(player.record.address))
        }
        return PlayerLink(
            player: player, name: device.name,
            negotiator: {
                FormatNegotiator(
                    profile: await player.profile(), hubOrigin: origin, services: self, libraries: core.libraryOrigins,
                    lessons: Lessons(of: player.record, settings: core.settings),
                    needsOwnSeeking: player.offering(.queue) != nil, isDecodedByHub: player is any GroupPlayer)
            },
            originals: { tracks in
                let libraries = core.libraryOrigins
                return try tracks.map { libraries.identified(try original(of: $0)) }
            })
    }

    /// The local files that were in a device's own queue when it was last edited.
    func handedFiles(of device: Device) throws -> [MediaItem] {
        guard let saved: [SavedItem] = try core.settings.json(for: "handed.\(device.id)") else { return [] }
        let libraries = core.libraryOrigins
        return saved.map { $0.item(among: libraries) }
    }

    func setHandedFiles(_ files: [MediaItem], of device: Device) throws {
        try core.settings.setJSON(files.isEmpty ? nil : files.map(SavedItem.init), for: "handed.\(device.id)")
    }

    /// A track that a player reported, less any picture or subtitles that would have the hub call on this machine's
    /// other ports: anyone can give a player such addresses.
    func screened(_ reported: Track) -> Track {
        func safe(_ url: String?) -> String? {
            guard let address = url.flatMap({ WebAddress($0) }) else { return nil }
            return address.isLoopback && address.port != core.options.mediaPort ? nil : url
        }
        var track = reported
        track.artwork = safe(track.artwork)
        track.subtitles = safe(track.subtitles)
        return track
    }

    /// Undoes what `FormatNegotiator` did, so that a device's own queue can be saved or moved as what it was made from.
    private func original(of reported: Track) throws -> MediaItem {
        func source(of url: String) throws -> (url: String, order: Streams.Order?) {
            guard let address = WebAddress(url), address.address.map(core.network.owns) == true else {
                return (url, nil)
            }
            if let order = try streams.order(at: address.path) { return (order.source, order) }
            return (try files.offer(behind: address.path) == nil ? url : address.path, nil)
        }
        var track = screened(reported)
        let (url, order) = try source(of: TrackFragment.removed(from: track.url))
        track.url = url
        track.artwork = try track.artwork.map(source)?.url
        // Subtitles that were taken out of the film are found in it again.
        track.subtitles = try track.subtitles.map(source).flatMap { $0.order?.subtitleStream == nil ? $0.url : nil }
        let offer = try files.offer(behind: url)
        if let order, order.conversion != nil {
            track.mimeType = order.mimeType
            track.size = nil
        }
        track.mimeType = track.mimeType ?? offer?.mimeType
        if order?.conversion != nil { track.describe(.original(mimeType: track.mimeType ?? "")) }
        // Anyone can give a player an address, but the source of one of the hub's streams has been checked.
        let namer = order == nil ? Provenance.network : Provenance(ofSaved: url)
        var item = MediaItem(MediaRef(target(of: url, offer: offer), namedBy: namer), track: track)
        item.form.headers = order?.headers ?? [:]
        return item
    }

    private func target(of url: String, offer: CastFiles.Offer?) -> MediaRef.Target {
        if let offer { return .file(path: offer.file.path) }
        if let shared = LibraryOrigins.sharedFile(servedAt: url) { return shared }
        return liveID(at: url).map { .live(id: $0) } ?? .address(url)
    }

    /// The id of the live stream at an address, if it is one of this machine's.
    func liveID(at url: String) -> String? {
        guard url.contains(MediaPort.livePrefix), let address = WebAddress(url) else { return nil }
        let isOwn = address.address.map(core.network.owns) == true && address.path.hasPrefix(MediaPort.livePrefix)
        return isOwn ? address.path.fileStem : nil
    }
}
