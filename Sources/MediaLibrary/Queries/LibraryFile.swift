import HearthBase
import HearthStore
import MediaModel
import MediaReading

/// Something in the library that plays: a file, or a track or chapter inside one.
package struct LibraryFile: Equatable, Sendable {
    package let id: Int
    package let kind: ObjectKind
    package let type: MediaType
    package let size: Int
    package let title: String
    package var details = MediaDetails()
    /// The id of the file whose thumbnail stands for it, which may be its own.
    package let art: Int?
    /// Best first: the files beside it, and then the text inside it.
    package let subtitles: [LibrarySubtitle]
    /// For a track of a CD image or a chapter: the id of the file that holds it, and where.
    package let source: Int?
    package let excerpt: Excerpt?
    /// The same song in lesser formats, best first.
    package internal(set) var otherForms: [LibraryFile] = []
    package let isFilm: Bool
    /// The id of its album, book, season or month.
    package let album: Int?

    package var isEpisode: Bool { kind == .video && album != nil }
}

extension LibraryFile {
    /// Stands between the paths in the column `subtitles`, since no path has it.
    static let pathSeparator = "//"

    static let query = """
        SELECT extension, size, hasPicture, cover, subtitles, title, artist, album, albumArtist, genre, composer,
            conductor, date, track, disc, milliseconds, bitsPerSecond, sampleRate, channels, bitsPerSample, width, height,
            subtitleStreams, iif(kind = \(ObjectKind.video), name, NULL), kind, members, musicBrainz, originalDate, source,
            excerpt, isFilm, albumID, iif(cover ISNULL AND cluster NOTNULL, (SELECT art FROM collection WHERE id = albumID), NULL),
            (SELECT group_concat(other.id) FROM file AS other WHERE other.prime = file.id)
        FROM file WHERE id = ? AND kind <= \(ObjectKind.photo)
        """

    init?(id: Int, row: Row) {
        guard let type = MediaType(extension: row.text(0)), let kind = ObjectKind(rawValue: row.int(24)) else {
            return nil
        }
        self.id = id
        self.kind = kind
        self.type = type
        size = row.int(1)
        title = row.text(5)
        source = row.optionalInt(28)
        excerpt = row.optionalText(29).flatMap(Excerpt.init)
        isFilm = row.bool(30)
        album = row.optionalInt(31)
        // A front cover inside it comes first, then one beside it or its album's, and then any picture that it has.
        let picture = MediaDetails.Picture(rawValue: row.int(2)) ?? .none
        let own = picture != .none || type.kind != .audio ? source ?? id : nil
        art = picture == .frontCover ? own : row.optionalInt(3) ?? row.optionalInt(32) ?? own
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
        details.members = .init(packed: row.optionalText(25))
        details.musicBrainz = .init(packed: row.optionalText(26))
        details.originalDate = row.optionalText(27)
    }

    /// Their ids.
    static func otherForms(in row: Row) -> [Int] {
        row.optionalText(33)?.split(separator: ",").compactMap { Int($0) } ?? []
    }

    var quality: SoundQuality { SoundQuality(details, isPart: source != nil) }
}
