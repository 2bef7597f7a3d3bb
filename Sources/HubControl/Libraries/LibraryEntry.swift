import HearthBase
import HubCore
import MediaLibrary
import MediaModel
import MediaReading

/// An item or container of a library, as the API and `browse --json` give it.
package struct LibraryEntry: Codable, Sendable {
    package enum Category: String, Codable, CaseIterable, Sendable { case book, chapter, film, series, season, episode }

    package let id: String
    package let title: String
    package let container: Bool
    /// The id of its library.
    package let library: String
    /// The id of the container that holds it.
    package let parent: String
    /// For an item a `MediaKind`; for a container `album`, `artist`, `genre`, `playlist` or `folder`.
    package let kind: String
    package var artist: String?
    package var album: String?
    package var duration: Double?
    package var childCount: Int?
    /// A path on the web port.
    package var artwork: String?
    /// For a photo: the path of one that fills a screen.
    package var picture: String?

    // Only the hub's own library tells the rest.

    /// What it is, where that says more than `kind`.
    package var category: Category?
    /// The id of its album, book, season or month.
    package var albumID: String?
    package var year: Int?
    package var originalYear: Int?
    /// For an episode, these are its number and its season's.
    package var track: Int?
    package var disc: Int?
    /// Each name by itself.
    package var artists: [String]?
    package var albumArtists: [String]?
    package var composers: [String]?
    package var genres: [String]?
    /// Ids by what they stand for: `recording`, `album`, `releaseGroup`, `artist` and `albumArtist`.
    package var musicBrainz: [String: [String]]?
}

/// A stretch of a container's children, or of one library's matches.
package struct LibraryPage: Codable, Sendable {
    package let library: String
    package let libraryName: String
    /// Nil if the server does not know.
    package let total: Int?
    package let entries: [LibraryEntry]
    /// Why this library gave nothing, in a search of all.
    package let problem: String?
}

extension LibraryEntry {
    /// An item of another library, as it was listed when it was last played.
    package init(_ listed: Viewing.Listed, library: String, artwork pictures: Artwork) {
        self.init(
            id: listed.id, title: listed.title, container: false, library: library, parent: LibraryNode.rootID,
            kind: listed.kind, artwork: pictures.path(for: listed.artwork, namedBy: .network))
    }

    /// An object of the hub's own library.
    ///
    /// - Parameter container: The id of the container that lists it; nil for its home.
    package init(_ object: LibraryObject, in container: String?, library: String, artwork pictures: Artwork) {
        let (path, parent) = object.place(in: container)
        self.init(
            id: path.text, title: object.title, container: object.isContainer, library: library, parent: parent,
            kind: object.kindName)
        switch object {
        case .container(let container):
            artist = container.artist
            childCount = container.childCount
            artwork = container.art.map(Artwork.path(forOwn:))
            category = [.book: .book, .series: .series, .season: .season][container.kind]
            year = Self.year(of: container.date)
            originalYear = Self.year(of: container.originalDate)
            musicBrainz = container.musicBrainz.isEmpty ? nil : container.musicBrainz
        case .file(let file): describe(file)
        case .link(_, _, let item):
            artist = item.artist
            album = item.album
            duration = item.duration
            artwork = pictures.path(for: item.artwork, namedBy: .network)
        }
    }

    private mutating func describe(_ file: LibraryFile) {
        let tags = file.details
        func names(as role: CreditRole) -> [String]? { tags[role] == nil ? nil : tags.names(as: role) }
        artist = tags.artist ?? tags.albumArtist ?? tags.composer ?? tags.conductor
        album = tags.album
        duration = tags.duration
        artwork = file.art.map(Artwork.path(forOwn:))
        category = file.kind == .spoken ? .chapter : file.isFilm ? .film : file.isEpisode ? .episode : nil
        picture = file.kind == .photo ? Artwork.path(forOwn: file.id, size: .large) : nil
        albumID = file.album.map { ObjectID.collection($0).description }
        year = Self.year(of: tags.date)
        originalYear = Self.year(of: tags.originalDate)
        track = tags.track
        disc = tags.disc
        artists = names(as: .artist)
        albumArtists = names(as: .albumArtist)
        composers = names(as: .composer)
        genres = names(as: .genre)
        musicBrainz = tags.musicBrainz.isEmpty ? nil : tags.musicBrainz
    }

    private static func year(of date: String?) -> Int? { date.flatMap { Int($0.prefix(4)) } }
}

extension LibraryObject {
    fileprivate var isContainer: Bool { if case .container = self { true } else { false } }

    fileprivate var kindName: String {
        switch self {
        case .file(let file): (MediaKind(mimeType: file.type.mimeType) ?? .audio).rawValue
        case .link(_, _, let item): item.kind.rawValue
        case .container(let container): Self.containerKind(container.kind).rawValue
        }
    }

    private static func containerKind(_ kind: ObjectKind?) -> LibraryNode.Container {
        switch kind {
        case .album, .book, .month, .series, .season: .album
        case .person: .artist
        case .genre: .genre
        case .playlist: .playlist
        default: .folder
        }
    }
}
