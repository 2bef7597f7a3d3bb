import HearthBase
import HearthNet
import HearthStore
import HubCore
import MediaLibrary
import MediaModel
import MediaReading

/// Saved playlists as people name them. Positions count from 0.
package struct Playlists: Sendable {
    private static let editsKey = "playlist edits"

    let library: Library
    let settings: Settings

    package func all() throws -> [PlaylistSummary] { try library.playlists.all().map(PlaylistSummary.init) }

    /// Paths are shown only to someone who may name files.
    package func page(of name: String, from start: Int?, count: Int?, for reader: Provenance) async throws
        -> PlaylistPage
    {
        let playlist = try playlist(named: name)
        let start = min(max(start ?? 0, 0), playlist.count)
        let entries = try await offload {
            try library.playlists.entries(of: playlist.id, from: start, count: max(count ?? .max, 0))
        }
        let files = try await library.files(at: entries.map(\.item.location))
        let shown = entries.indices.map { index in
            let item = entries[index].item
            let file = files[index]
            let id: ObjectID? = item.isRemote ? .savedLink(entries[index].id) : file.map { .file($0.id) }
            return PlaylistPage.Entry(
                position: start + index, title: file?.title ?? item.title, artist: file?.details.artist ?? item.artist,
                album: file?.details.album ?? item.album, duration: file?.details.duration ?? item.duration,
                id: id?.description, location: item.isRemote || reader.mayNameFiles ? item.location : nil)
        }
        return PlaylistPage(playlist: PlaylistSummary(playlist), entries: shown)
    }

    /// A playlist's entries, each at its path or address.
    package func tracks(of name: String) throws -> [Track] {
        try library.playlists.entries(of: playlist(named: name).id).map(\.item).map { saved in
            let mimeType = saved.mimeType ?? MediaType(path: saved.location)?.mimeType
            let kind = mimeType.flatMap(MediaKind.init(mimeType:)) ?? .audio
            var track = Track(url: saved.location, kind: kind, title: saved.title, mimeType: mimeType)
            track.artist = saved.artist
            track.album = saved.album
            track.duration = saved.duration
            return track
        }
    }

    package func create(_ name: String, from sources: [String], namedBy namer: Provenance) async throws
        -> PlaylistSummary
    {
        PlaylistSummary(try await save(name, items: await items(for: sources, namedBy: namer), replacing: false))
    }

    /// Saves what was in a queue.
    package func save(_ name: String, queued: [MediaItem], replacing: Bool) async throws -> PlaylistSummary {
        var items: [PlaylistItem] = []
        for media in queued {
            if case .sharedFile(let id) = media.ref.target {
                if try await !library.objects([.file(id)]).isEmpty { items += try await library.items(in: .file(id)) }
                continue
            }
            let location = media.ref.path ?? media.form.url
            guard Self.mayKeep(location, media.ref.namedBy) else { continue }
            items.append(
                PlaylistItem(
                    location: location, title: media.info.title ?? location, artist: media.info.artist,
                    album: media.info.album, duration: media.info.duration, mimeType: media.form.mimeType,
                    artwork: media.ref.path == nil
                        ? media.artwork.flatMap { Self.mayKeep($0, media.ref.namedBy) ? $0 : nil } : nil))
        }
        return PlaylistSummary(try await save(name, items: items, replacing: replacing))
    }

    package func rename(_ name: String, to newName: String) async throws -> PlaylistSummary {
        let newName = try Self.tidy(newName)
        return try await edit(name) { id in
            if let other = try namesake(of: newName), other.id != id { throw Self.taken(by: other) }
            try library.playlists.update(id) { $0.name = newName }
        }
    }

    package func delete(_ name: String) async throws -> PlaylistSummary {
        try await edit(name) { try library.playlists.delete($0) }
    }

    /// - Parameter position: Nil for the end.
    package func add(_ sources: [String], namedBy namer: Provenance, to name: String, at position: Int?) async throws
        -> PlaylistSummary
    {
        let items = try await items(for: sources, namedBy: namer)
        return try await edit(name) {
            try library.playlists.insert(items, into: $0, at: position.map { .position($0) } ?? .end)
        }
    }

    package func remove(at positions: [Int], from name: String) async throws -> PlaylistSummary {
        try await edit(name) { try library.playlists.removeItems(of: $0, at: positions.map { .position($0) }) }
    }

    package func move(from position: Int, to destination: Int, in name: String) async throws -> PlaylistSummary {
        try await edit(name) { try library.playlists.moveItem(of: $0, from: position, to: destination) }
    }

    /// Whether any device on the network may change them. Devices have no logins, so it is off at first.
    package func allowsEditsByDevices() throws -> Bool { try settings.value(for: Self.editsKey) != nil }

    package func setAllowsEditsByDevices(_ isAllowed: Bool) throws {
        try settings.set(isAllowed ? "on" : nil, for: Self.editsKey)
    }

    /// Returns the playlist as the edit left it, or as it was if the edit deleted it.
    private func edit(_ name: String, _ change: @escaping @Sendable (_ id: Int) throws -> Void) async throws
        -> PlaylistSummary
    {
        let playlist = try playlist(named: name)
        try await offload { try change(playlist.id) }
        return PlaylistSummary(try library.playlists.find(playlist.id) ?? playlist)
    }

    /// Finds a playlist by its id, its name in any case, or a part that only one name has.
    private func playlist(named name: String) throws -> SavedPlaylists.Playlist {
        let all = try library.playlists.all()
        let key = name.trimmed.folded
        let tests: [(SavedPlaylists.Playlist) -> Bool] = [
            { $0.objectID == name }, { $0.name.folded == key }, { !key.isEmpty && $0.name.folded.contains(key) },
        ]
        return try all.one(
            called: name, what: "playlist", listedBy: "playlist", name: \.name, id: \.objectID, rules: tests)
    }

    /// Makes a playlist. A name that is taken is refused, or with `replacing` has its entries replaced.
    ///
    /// This library's own addresses are saved as paths, which outlive a change of the hub's address.
    private func save(_ name: String, items: [PlaylistItem], replacing: Bool) async throws
        -> SavedPlaylists.Playlist
    {
        let name = try Self.tidy(name)
        var items = items
        for (index, item) in items.enumerated() where item.isRemote {
            guard let address = WebAddress(item.location) else { continue }
            items[index] = try await library.item(servedAt: address) ?? item
        }
        guard let old = try namesake(of: name) else {
            return try library.playlists.playlist(library.playlists.create(name, items: items))
        }
        guard replacing else { throw Self.taken(by: old) }
        try library.playlists.replaceItems(of: old.id, with: items)
        return try library.playlists.playlist(old.id)
    }

    /// What some library ids, addresses and paths come to. Containers, folders and playlist files are expanded.
    private func items(for sources: [String], namedBy namer: Provenance) async throws -> [PlaylistItem] {
        var items: [PlaylistItem] = []
        for source in sources {
            if let id = ObjectPath(source)?.object {
                let found = try await library.items(in: id)
                // What a saved playlist holds has been checked, but anyone who can write to a shared folder can put a list there.
                switch id {
                case .savedPlaylist, .savedLink: items += found
                default: items += found.filter { Self.mayKeep($0.location, namer) }
                }
            } else if let address = WebAddress(source) {
                let own = try await library.item(servedAt: address)
                if own == nil { _ = try namer.checked(source) }
                let title = address.path.fileName.percentDecoded.fileStem.nonEmpty ?? address.host
                items.append(own ?? PlaylistItem(location: source.trimmed, title: title))
            } else if !source.hasPrefix("/") {
                throw Failure(.notFound, "\"\(source)\" is not a file, a folder, an address or a library id.")
            } else if namer.mayNameFiles {
                let encodings = try library.settings.tagEncodings()
                items += try await LocalMedia.expand([source], tagEncodings: encodings, probe: MediaProbe()).map(
                    PlaylistItem.init)
            } else {
                throw Failure.mayNotNameFiles
            }
            try Limits.checkPlaylist(count: items.count)
        }
        return items
    }

    /// Whatever is saved on loopback is later taken for the command line's, so nobody else's may be.
    private static func mayKeep(_ location: String, _ namer: Provenance) -> Bool {
        namer == .commandLine || WebAddress(location)?.isLoopback != true
    }

    private func namesake(of name: String) throws -> SavedPlaylists.Playlist? {
        try library.playlists.all().first { $0.name.folded == name.folded }
    }

    private static func tidy(_ name: String) throws -> String {
        guard let name = name.printable.trimmed.nonEmpty else { throw Failure(.invalid, "A playlist needs a name.") }
        return name
    }

    private static func taken(by playlist: SavedPlaylists.Playlist) -> Failure {
        Failure(
            .conflict, "There is already a playlist called \(playlist.name).",
            hint: "Choose another name, or add to that one.")
    }
}

extension SavedPlaylists.Playlist {
    /// Its id in the library's tree, by which it is browsed and played.
    var objectID: String { ObjectID.savedPlaylist(id).description }
}
