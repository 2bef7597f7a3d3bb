import HearthBase
import MediaModel

/// What a media file says about itself. Anything may be missing.
package struct MediaDetails: Equatable, Sendable {
    /// The best picture that is embedded. The numbers are stored.
    package enum Picture: Int, Sendable { case none, frontCover, other }

    /// The key of the release among `musicBrainz`.
    package static let albumKey = "album"
    /// Those that are the same for all tracks of an album.
    package static let keysOfAlbum = [albumKey, "releaseGroup", "albumArtist"]

    package var title: String?
    package var album: String?
    /// Each credit is one text, however many it names. `names(as:)` gives them singly.
    package var artist: String?
    package var albumArtist: String?
    package var genre: String?
    package var composer: String?
    package var conductor: String?
    /// The names in each credit that has several, by `CreditRole`.
    package var members: [String: [String]] = [:]
    /// What to order by, where a tag says: for the title, the album, and each person by name.
    package var titleSort: String?
    package var albumSort: String?
    package var sortNames: [String: [String]] = [:]
    /// Ids by what they stand for: `recording`, `album`, `releaseGroup`, `artist` and `albumArtist`.
    package var musicBrainz: [String: [String]] = [:]
    /// `YYYY-MM-DD`; a photo's is followed by `THH:MM:SS`.
    package var date: String?
    /// That of the first release, for a reissue.
    package var originalDate: String?
    /// For an episode, these are its number and its season's.
    package var track: Int?
    package var disc: Int?
    package var milliseconds: Int?
    /// The exact length in samples of one channel, where the format states it.
    var frames: Int?
    package var bitsPerSecond: Int?
    package var sampleRate: Int?
    package var channels: Int?
    package var bitsPerSample: Int?
    package var width: Int?
    package var height: Int?
    package var isCompilation = false
    /// Whether it is an audiobook, or part of one.
    package var isSpoken = false
    package var picture = Picture.none
    /// The tracks of a CD image, or the chapters of a book.
    package var parts: [Part] = []
    /// A photo's Exif orientation, from 1 to 8. It is known only to whoever read the header.
    var orientation: Int?
    /// The text subtitles inside a video, once it has been probed.
    package var subtitleStreams: [MediaStream] = []

    package init() {}

    /// In seconds.
    package var duration: Double? { milliseconds.map { Double($0) / 1000 } }

    package var streams: [MediaStream] {
        MediaStream.described(
            width: width, height: height, sampleRate: sampleRate, channels: channels, bitsPerSample: bitsPerSample)
    }

    /// Reads `1999`, `1999-05`, `1999/05/17` or `1999:05:17 …` as `YYYY-MM-DD`, the only form that every TV takes.
    /// Of `17/05/1999` only the year is taken, since the day and the month could be either way round.
    static func day(from text: String) -> String? {
        if text.utf8.count == 4, let year = Int(text), year >= 1000 { return text + "-01-01" }
        let fields = text.utf8.prefix(32).split { !$0.isDigit }.map { String(Substring($0)) }
        guard let place = fields.firstIndex(where: { $0.utf8.count == 4 || $0.utf8.count == 8 }),
            case let year = fields[place].prefix(4), year >= "1000"
        else { return nil }
        func field(_ index: Int, upTo last: Int) -> String {
            guard place == 0, index < fields.count, let value = Int(fields[index]), (1...last).contains(value) else {
                return "01"
            }
            return String(value, digits: 2)
        }
        return "\(year)-\(field(1, upTo: 12))-\(field(2, upTo: 31))"
    }

    /// Takes the disc's number from the album's title or the file's folder, where many rippers put it.
    mutating func findDisc(folder: MusicFolder) {
        if let label = album.flatMap(DiscLabel.init(ending:)), !label.rest.isEmpty {
            album = label.rest
            disc = max(label.number, disc ?? 0)
        } else if (disc ?? 1) == 1, let number = folder.disc {
            disc = number
        }
    }
}

/// A file's details, or why they could not be read.
package typealias Reading = Result<MediaDetails, Failure>
