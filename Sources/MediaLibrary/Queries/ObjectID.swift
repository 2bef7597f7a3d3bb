/// The fixed containers at the top of the library.
package enum LibraryView: String, CaseIterable, Sendable {
    case root = "0"
    case music, artists, albums, genres, composers, tracks, videos, photos
    case allPhotos = "all-photos"
    case albumArtists = "album-artists"
    case playlists, recent, folders, films, series, audiobooks

    package var title: String {
        switch self {
        case .root: "Library"
        case .tracks: "All Tracks"
        case .allPhotos: "All Photos"
        case .albumArtists: "Album Artists"
        case .recent: "Recently Added"
        default: rawValue.prefix(1).uppercased() + rawValue.dropFirst()
        }
    }

    var subviews: [LibraryView] {
        switch self {
        case .root: [.music, .audiobooks, .films, .series, .videos, .photos, .playlists, .recent, .folders]
        case .music: [.artists, .albumArtists, .albums, .genres, .composers, .tracks]
        case .photos: [.allPhotos]
        default: []
        }
    }

    var parent: LibraryView? { Self.allCases.first { $0.subviews.contains(self) } }
}

/// Names anything in the library. Its text tells nothing of paths, and stays the same across rescans and restarts.
package enum ObjectID: Hashable, Sendable, LosslessStringConvertible {
    case view(LibraryView)
    case file(Int)
    /// An album, book, person, genre, series, season, month, folder or playlist file.
    case collection(Int)
    case savedPlaylist(Int)
    /// An entry of a saved playlist that is an address on the network.
    case savedLink(Int)
    /// The same in a playlist file, by its place there.
    case fileLink(playlist: Int, position: Int32)

    package init?(_ text: String) {
        if let view = LibraryView(rawValue: text) {
            self = .view(view)
            return
        }
        let parts = text.dropFirst().split(separator: "-", omittingEmptySubsequences: false)
        let numbers = parts.compactMap { Int($0, radix: 16) }
        switch (text.first, numbers.count == parts.count ? numbers.count : 0) {
        case ("f", 1): self = .file(numbers[0])
        case ("c", 1): self = .collection(numbers[0])
        case ("p", 1): self = .savedPlaylist(numbers[0])
        case ("l", 1): self = .savedLink(numbers[0])
        case ("l", 2): self = .fileLink(playlist: numbers[0], position: Int32(clamping: numbers[1]))
        default: return nil
        }
    }

    package var description: String {
        switch self {
        case .view(let view): view.rawValue
        case .file(let id): "f" + String(id, radix: 16)
        case .collection(let id): "c" + String(id, radix: 16)
        case .savedPlaylist(let id): "p" + String(id, radix: 16)
        case .savedLink(let id): "l" + String(id, radix: 16)
        case .fileLink(let id, let position): "l\(String(id, radix: 16))-\(String(position, radix: 16))"
        }
    }
}
