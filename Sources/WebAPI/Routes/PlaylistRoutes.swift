import HearthBase
import Hub
import HubLocal

/// Saved playlists. `playlist` is an id, a name or a unique part of one. Positions count from 0.
extension API {
    static let playlists: [any AnyOperation] = [
        listPlaylists, createPlaylist, showPlaylist, renamePlaylist, deletePlaylist, addToPlaylist, removeFromPlaylist,
        moveInPlaylist, allowPlaylistEdits,
    ]

    package struct NewPlaylist: Message {
        package var name: String
        /// Library ids and addresses; from the command line, paths too.
        package var items: [String]?

        package init(name: String, items: [String]) {
            self.name = name
            self.items = items
        }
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

        package init(_ playlist: String, name: String) {
            self.playlist = playlist
            self.name = name
        }
    }

    package struct PlaylistAddition: Message {
        package var playlist: String
        package var items: [String]
        /// The end if it is left out.
        package var position: Int?

        package init(_ playlist: String, items: [String], position: Int?) {
            self.playlist = playlist
            self.items = items
            self.position = position
        }
    }

    package struct PlaylistRemoval: Message {
        package var playlist: String
        package var positions: [Int]

        package init(_ playlist: String, positions: [Int]) {
            self.playlist = playlist
            self.positions = positions
        }
    }

    package struct PlaylistMove: Message {
        package var playlist: String
        package var from: Int
        package var to: Int

        package init(_ playlist: String, from: Int, to: Int) {
            self.playlist = playlist
            self.from = from
            self.to = to
        }
    }

    package struct PlaylistEdits: Message {
        package var allowed: Bool

        package init(allowed: Bool) { self.allowed = allowed }
    }

    package static let listPlaylists = Operation<Nothing, [PlaylistSummary]>(
        "GET /playlists", "List the saved playlists"
    ) { _, call in
        try call.hub.server.playlists.all()
    }

    package static let createPlaylist = Operation<NewPlaylist, PlaylistSummary>(
        "POST /playlists", "Make a playlist", bodyLimit: Limits.listBodyBytes
    ) {
        input, call in
        try await call.hub.server.playlists.create(input.name, from: input.items ?? [], namedBy: call.provenance)
    }

    package static let showPlaylist = Operation<PlaylistRange, PlaylistPage>(
        "GET /playlists/{playlist}", "List a playlist's entries"
    ) { input, call in
        try await call.hub.server.playlists.page(
            of: input.playlist, from: input.start, count: input.count, for: call.provenance)
    }

    package static let renamePlaylist = Operation<PlaylistRenaming, PlaylistSummary>(
        "PUT /playlists/{playlist}/name", "Rename a playlist"
    ) { input, call in
        try await call.hub.server.playlists.rename(input.playlist, to: input.name)
    }

    package static let deletePlaylist = Operation<OnPlaylist, PlaylistSummary>(
        "DELETE /playlists/{playlist}", "Delete a playlist"
    ) { input, call in
        try await call.hub.server.playlists.delete(input.playlist)
    }

    package static let addToPlaylist = Operation<PlaylistAddition, PlaylistSummary>(
        "POST /playlists/{playlist}/entries", "Add to a playlist", bodyLimit: Limits.listBodyBytes
    ) { input, call in
        try await call.hub.server.playlists.add(
            input.items, namedBy: call.provenance, to: input.playlist, at: input.position)
    }

    package static let removeFromPlaylist = Operation<PlaylistRemoval, PlaylistSummary>(
        "DELETE /playlists/{playlist}/entries", "Remove entries from a playlist", bodyLimit: Route.placesBytes
    ) { input, call in
        try await call.hub.server.playlists.remove(at: input.positions, from: input.playlist)
    }

    package static let moveInPlaylist = Operation<PlaylistMove, PlaylistSummary>(
        "POST /playlists/{playlist}/move", "Move an entry within a playlist"
    ) { input, call in
        try await call.hub.server.playlists.move(from: input.from, to: input.to, in: input.playlist)
    }

    package static let allowPlaylistEdits = Operation<PlaylistEdits, PlaylistEdits>(
        "PUT /playlist-edits", "Let UPnP controllers edit saved playlists", access: .commandLine
    ) { input, call in
        try call.hub.server.playlists.setAllowsEditsByDevices(input.allowed)
        return input
    }
}
