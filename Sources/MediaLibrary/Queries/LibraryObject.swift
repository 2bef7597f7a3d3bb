import HearthBase
import HearthStore
import MediaModel

/// Anything that the library lists.
package enum LibraryObject: Equatable, Sendable {
    case file(LibraryFile)
    case container(LibraryContainer)
    /// A playlist's entry that is an address on the network.
    case link(id: ObjectID, playlist: ObjectID, PlaylistItem)

    package var id: ObjectID {
        switch self {
        case .file(let file): .file(file.id)
        case .container(let container): container.id
        case .link(let id, _, _): id
        }
    }

    /// The one container that it belongs to, however many others list it. Nil for the root.
    package var home: ObjectID? {
        switch self {
        case .file(let file):
            .view(file.type.kind == .audio ? .tracks : file.type.kind == .video ? .videos : .allPhotos)
        case .container(let container): container.home
        case .link(_, let playlist, _): playlist
        }
    }

    package var title: String {
        switch self {
        case .file(let file): file.title
        case .container(let container): container.title
        case .link(_, _, let item): item.title
        }
    }
}

package struct LibraryContainer: Equatable, Sendable {
    package let id: ObjectID
    /// Nil for a fixed view.
    package let kind: ObjectKind?
    package let title: String
    let home: ObjectID?
    package var childCount = 0
    package var artist: String?
    package var genre: String?
    package var date: String?
    /// The id of a file whose thumbnail stands for it.
    package var art: Int?
}

package struct LibraryFile: Equatable, Sendable {
    package let id: Int
    package let type: MediaType
    package let size: Int
    package let title: String
    package var details = MediaDetails()
    /// The id of the file whose thumbnail stands for it, which may be its own.
    package let art: Int?
    /// Best first: the files beside it, and then the text inside it.
    package let subtitles: [LibrarySubtitle]
}

extension LibraryFile {
    /// Stands between the paths in the column `subtitles`, since no path has it.
    static let pathSeparator = "//"

    static let query = """
        SELECT extension, size, hasPicture, cover, subtitles, title, artist, album, albumArtist, genre, composer,
            conductor, date, track, disc, milliseconds, bitsPerSecond, sampleRate, channels, bitsPerSample, width, height,
            subtitleStreams, iif(kind = \(ObjectKind.video), name, NULL)
        FROM file WHERE id = ? AND kind <= \(ObjectKind.photo)
        """

    init?(id: Int, row: Row) {
        guard let type = MediaType(extension: row.text(0)) else { return nil }
        self.id = id
        self.type = type
        size = row.int(1)
        title = row.text(5)
        art = row.bool(2) ? id : row.optionalInt(3) ?? (type.kind == .audio ? nil : id)
        subtitles =
            row.optionalText(23).map {
                LibrarySubtitle.all(of: $0, files: row.optionalText(4), streams: row.optionalText(22))
            } ?? []
        details.artist = row.optionalText(6)
        details.album = row.optionalText(7)
        details.albumArtist = row.optionalText(8)
        details.genre = row.optionalText(9)
        details.composer = row.optionalText(10)
        details.conductor = row.optionalText(11)
        details.date = row.optionalText(12)
        details.track = row.optionalInt(13)
        details.disc = row.optionalInt(14)
        details.milliseconds = row.optionalInt(15)
        details.bitsPerSecond = row.optionalInt(16)
        details.sampleRate = row.optionalInt(17)
        details.channels = row.optionalInt(18)
        details.bitsPerSample = row.optionalInt(19)
        details.width = row.optionalInt(20)
        details.height = row.optionalInt(21)
    }
}

/// Part of a container's children or of a search's results.
package struct LibraryPage: Sendable {
    package let objects: [LibraryObject]
    /// How many there are in all.
    package let total: Int
}
