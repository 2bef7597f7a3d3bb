import HearthNet
import MediaLibrary

/// Saved playlists as people name them.
extension ServerArea {
    /// Finds a playlist by its id, its name in any case, or a part that only one name has.
    package func playlist(named name: String) throws -> SavedPlaylists.Playlist {
        let (all, key) = (try library.playlists.all(), name.trimmed.folded)
        let tests: [(SavedPlaylists.Playlist) -> Bool] = [
            { $0.objectID == name }, { $0.name.folded == key }, { !key.isEmpty && $0.name.folded.contains(key) },
        ]
        return try all.one(
            called: name, what: "playlist", listedBy: "playlist", name: \.name, id: \.objectID, rules: tests)
    }

    /// Makes a playlist. A name that is taken is refused, or with `replacing` has its entries replaced.
    ///
    /// This library's own addresses are saved as paths, which outlive a change of the hub's address.
    package func savePlaylist(_ name: String, items: [PlaylistItem], replacing: Bool = false) async throws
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

    package func rename(_ playlist: SavedPlaylists.Playlist, to name: String) throws {
        let name = try Self.tidy(name)
        if let other = try namesake(of: name), other.id != playlist.id { throw Self.taken(by: other) }
        try library.playlists.update(playlist.id) { $0.name = name }
    }

    /// What some library ids, addresses and paths come to. Containers, folders and playlist files are expanded.
    package func playlistItems(for sources: [String], allowsPaths: Bool) async throws -> [PlaylistItem] {
        var items: [PlaylistItem] = []
        for source in sources {
            if let id = ObjectPath(source)?.object {
                items += try await library.items(in: id)
            } else if let address = WebAddress(source) {
                let own = try await library.item(servedAt: address)
                guard own != nil || allowsPaths || !address.isLoopback else {
                    throw Failure(
                        .forbidden, "Only the command line can name an address on the hub's own loopback interface.")
                }
                let title = address.path.fileName.percentDecoded.fileStem.nonEmpty ?? address.host
                items.append(own ?? PlaylistItem(location: source.trimmed, title: title))
            } else if !source.hasPrefix("/") {
                throw Failure(.notFound, "\"\(source)\" is not a file, a folder, an address or a library id.")
            } else if allowsPaths {
                items += try await LocalMedia.expand([source]).map(PlaylistItem.init)
            } else {
                throw Failure(.forbidden, "Only the command line can name files on the hub's machine.")
            }
            try Limits.checkPlaylist(count: items.count)
        }
        return items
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
    package var objectID: String { ObjectID.savedPlaylist(id).description }
}
