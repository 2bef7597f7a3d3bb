import MediaLibrary

package struct PlaylistSummary: Codable, Sendable {
    /// Also its id in the library, by which it is played.
    package let id: String
    package let name: String
    package let count: Int

    init(_ playlist: SavedPlaylists.Playlist) {
        id = playlist.objectID
        name = playlist.name
        count = playlist.count
    }
}

package struct PlaylistPage: Codable, Sendable {
    package struct Entry: Codable, Sendable {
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
