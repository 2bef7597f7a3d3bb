import HearthNet
import Hub
import MediaLibrary

/// Saved playlists. `playlist` is an id, a name or a unique part of one. Positions count from 0.
extension API {
    static let playlists: [any AnyOperation] = [
        listPlaylists, createPlaylist, showPlaylist, renamePlaylist, deletePlaylist, addToPlaylist, removeFromPlaylist,
        moveInPlaylist, allowPlaylistEdits,
    ]

    package struct PlaylistSummary: Message {
        /// Also its id in the library, by which it is played.
        package let id: String
        package let name: String
        package let count: Int
    }

    package struct PlaylistPage: Message {
        package struct Entry: Message {
            package let position: Int
            package let title: String
            package let artist: String?
            package let album: String?
            package let duration: Double?
            /// Its id in the library; missing for a file that is not in the shared folders at present.
            package let id: String?
            /// An address, or for the command line a path.
            package let location: String?
        }

        package let playlist: PlaylistSummary
        package let entries: [Entry]
    }

    package struct NewPlaylist: Message {
        package var name: String
        /// Library ids and addresses; from the command line, paths too.
        package var items: [String]?

        package init(name: String, items: [String]) { (self.name, self.items) = (name, items) }
    }

    package struct OnPlaylist: Message {
        package var playlist: String

        package init(_ playlist: String) { self.playlist = playlist }
    }

    package struct PlaylistRange: Message {
        package var playlist: String
        package var start: Int?
        package var count: Int?

        package init(_ playlist: String) { self.playlist = playlist }
    }

    package struct PlaylistRenaming: Message {
        package var playlist: String
        package var name: String

        package init(_ playlist: String, name: String) { (self.playlist, self.name) = (playlist, name) }
    }

    package struct PlaylistAddition: Message {
        package var playlist: String
        package var items: [String]
        /// The end if it is left out.
        package var position: Int?

        package init(_ playlist: String, items: [String], position: Int?) {
            (self.playlist, self.items, self.position) = (playlist, items, position)
        }
    }

    package struct PlaylistRemoval: Message {
        package var playlist: String
        package var positions: [Int]

        package init(_ playlist: String, positions: [Int]) { (self.playlist, self.positions) = (playlist, positions) }
    }

    package struct PlaylistMove: Message {
        package var playlist: String
        package var from: Int
        package var to: Int

        package init(_ playlist: String, from: Int, to: Int) {
            (self.playlist, self.from, self.to) = (playlist, from, to)
        }
    }

    package struct PlaylistEdits: Message {
        package var allowed: Bool

        package init(allowed: Bool) { self.allowed = allowed }
    }

    package static let listPlaylists = Operation<Nothing, [PlaylistSummary]>(
        "GET /playlists", "List the saved playlists"
    ) { _, call in
        try call.hub.server.library.playlists.all().map(PlaylistSummary.init)
    }

    package static let createPlaylist = Operation<NewPlaylist, PlaylistSummary>("POST /playlists", "Make a playlist") {
        input, call in
        PlaylistSummary(
            try await call.hub.server.savePlaylist(input.name, items: await call.playlistItems(input.items ?? [])))
    }

    package static let showPlaylist = Operation<PlaylistRange, PlaylistPage>(
        "GET /playlists/{playlist}", "List a playlist's entries"
    ) { input, call in
        let (playlist, library) = (try call.hub.server.playlist(named: input.playlist), call.hub.server.library)
        let start = min(max(input.start ?? 0, 0), playlist.count)
        let entries = try await offload {
            try library.playlists.entries(of: playlist.id, from: start, count: max(input.count ?? .max, 0))
        }
        let files = try await library.files(at: entries.map(\.item.location))
        let shown = zip(start..., zip(entries, files)).map { position, pair in
            let (item, file) = (pair.0.item, pair.1)
            let id: ObjectID? = item.isRemote ? .savedLink(pair.0.id) : file.map { .file($0.id) }
            return PlaylistPage.Entry(
                position: position, title: file?.title ?? item.title, artist: file?.details.artist ?? item.artist,
                album: file?.details.album ?? item.album, duration: file?.details.duration ?? item.duration,
                id: id?.description, location: item.isRemote || call.request == nil ? item.location : nil)
        }
        return PlaylistPage(playlist: PlaylistSummary(playlist), entries: shown)
    }

    package static let renamePlaylist = Operation<PlaylistRenaming, PlaylistSummary>(
        "PUT /playlists/{playlist}/name", "Rename a playlist"
    ) { input, call in
        try await call.editPlaylist(input.playlist) { try call.hub.server.rename($1, to: input.name) }
    }

    package static let deletePlaylist = Operation<OnPlaylist, PlaylistSummary>(
        "DELETE /playlists/{playlist}", "Delete a playlist"
    ) { input, call in
        try await call.editPlaylist(input.playlist) { try $0.delete($1.id) }
    }

    package static let addToPlaylist = Operation<PlaylistAddition, PlaylistSummary>(
        "POST /playlists/{playlist}/entries", "Add to a playlist"
    ) { input, call in
        let items = try await call.playlistItems(input.items)
        return try await call.editPlaylist(input.playlist) {
            try $0.insert(items, into: $1.id, at: input.position.map { .position($0) } ?? .end)
        }
    }

    package static let removeFromPlaylist = Operation<PlaylistRemoval, PlaylistSummary>(
        "DELETE /playlists/{playlist}/entries", "Remove entries from a playlist"
    ) { input, call in
        try await call.editPlaylist(input.playlist) {
            try $0.removeItems(of: $1.id, at: input.positions.map { .position($0) })
        }
    }

    package static let moveInPlaylist = Operation<PlaylistMove, PlaylistSummary>(
        "POST /playlists/{playlist}/move", "Move an entry within a playlist"
    ) { input, call in
        try await call.editPlaylist(input.playlist) { try $0.moveItem(of: $1.id, from: input.from, to: input.to) }
    }

    package static let allowPlaylistEdits = Operation<PlaylistEdits, PlaylistEdits>(
        "PUT /playlist-edits", "Let UPnP controllers edit saved playlists", access: .commandLine
    ) { input, call in
        try call.hub.core.settings.setAllowsPlaylistEdits(input.allowed)
        return input
    }
}

extension API.PlaylistSummary {
    init(_ playlist: SavedPlaylists.Playlist) {
        self.init(id: playlist.objectID, name: playlist.name, count: playlist.count)
    }
}

extension Call {
    fileprivate func playlistItems(_ sources: [String]) async throws -> [PlaylistItem] {
        try await hub.server.playlistItems(for: sources, allowsPaths: request == nil)
    }

    /// Returns the playlist as the edit left it, or as it was if the edit deleted it.
    fileprivate func editPlaylist(
        _ name: String, _ edit: @escaping @Sendable (SavedPlaylists, SavedPlaylists.Playlist) throws -> Void
    ) async throws -> API.PlaylistSummary {
        let (playlists, playlist) = (hub.server.library.playlists, try hub.server.playlist(named: name))
        try await offload { try edit(playlists, playlist) }
        return API.PlaylistSummary(try playlists.find(playlist.id) ?? playlist)
    }
}
