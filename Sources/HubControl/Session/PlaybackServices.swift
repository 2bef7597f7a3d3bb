import HearthNet

/// What all players' sessions share.
struct PlaybackServices: Sendable {
    let core: Core
    let store: PlaybackStore
    let streams: Streams
    let files: CastLibrary
    let artwork: Artwork

    init(_ core: Core) throws {
        self.core = core
        store = try PlaybackStore(core.store)
        (streams, files, artwork) = (Streams(store: core.store), CastLibrary(core), Artwork(mediaPort: core.mediaPort))
        core.mediaPort.mount("/\(Streams.prefix)/") { [streams] in try await streams.respond(to: $0) }
    }

    var isServing: Bool { core.options.isServing }

    func link(to player: any Facet & Player) -> PlayerLink {
        let origin: @Sendable () async throws -> String = {
            try core.mediaPort.origin(for: await IPv4Address.resolve(player.record.address))
        }
        return PlayerLink(
            player: player,
            fitter: {
                Fitter(
                    formats: await player.formats(), hubOrigin: origin, streams: streams, files: files,
                    needsByteSeek: player is any QueueKeeper)
            },
            original: original)
    }

    /// Saves which local files are in a device's own queue, and returns those that were saved before.
    func exchangeHandedFiles(of device: Device, with files: [MediaItem]) throws -> [MediaItem] {
        let key = "handed.\(device.id)"
        let former: [MediaItem] = try core.settings.json(for: key) ?? []
        if files != former { try core.settings.setJSON(files.isEmpty ? nil : files, for: key) }
        return former
    }

    /// A track that a player reported, less any picture or subtitles that would have the hub call on this machine's
    /// other ports: anyone can give a player such addresses.
    func screened(_ reported: Track) -> Track {
        func safe(_ url: String?) -> String? {
            guard let address = url.flatMap({ WebAddress($0) }) else { return nil }
            return address.isLoopback && address.port != core.options.mediaPort ? nil : url
        }
        var track = reported
        (track.artwork, track.subtitles) = (safe(track.artwork), safe(track.subtitles))
        return track
    }

    /// Undoes what `Fitter` did, so that a device's own queue can be saved or moved as what it was made from.
    private func original(of reported: Track) throws -> MediaItem {
        func source(of url: String?) throws -> (url: String, order: Streams.Order?)? {
            guard let url else { return nil }
            guard let address = WebAddress(url), address.address.map(core.network.owns) == true else {
                return (url, nil)
            }
            if let order = try streams.order(at: address.path) { return (order.source, order) }
            return (try files.offer(behind: address.path) == nil ? url : address.path, nil)
        }
        var track = screened(reported)
        guard let (url, order) = try source(of: track.url) else { return MediaItem(track) }
        (track.url, track.artwork, track.subtitles) = (
            url, try source(of: track.artwork)?.url, try source(of: track.subtitles)?.url
        )
        if let order, order.conversion != nil {
            (track.mimeType, track.size, track.dlnaFeatures) = (order.mimeType, nil, nil)
        }
        let offer = try files.offer(behind: url)
        track.mimeType = track.mimeType ?? offer?.mimeType
        return MediaItem(track, path: offer?.file.path)
    }
}
