import HearthBase
import MediaModel

/// What a media file says about itself. Anything may be missing.
package struct MediaDetails: Equatable, Sendable {
    package var title: String?
    package var artist: String?
    package var album: String?
    package var albumArtist: String?
    package var genre: String?
    package var composer: String?
    package var conductor: String?
    /// `YYYY-MM-DD`; a photo's is followed by `THH:MM:SS`.
    package var date: String?
    package var track: Int?
    package var disc: Int?
    package var milliseconds: Int?
    package var bitsPerSecond: Int?
    package var sampleRate: Int?
    package var channels: Int?
    package var bitsPerSample: Int?
    package var width: Int?
    package var height: Int?
    package var isCompilation = false
    /// Whether a cover is embedded.
    package var hasPicture = false
    /// A photo's Exif orientation, from 1 to 8. It is known only to whoever read the header.
    var orientation: Int?
    /// The text subtitles inside a video, once it has been probed.
    var subtitleStreams: [MediaStream] = []

    package init() {}

    /// In seconds.
    package var duration: Double? { milliseconds.map { Double($0) / 1000 } }

    package var streams: [MediaStream] {
        MediaStream.described(
            width: width, height: height, sampleRate: sampleRate, channels: channels, bitsPerSample: bitsPerSample)
    }

    /// Reads `1999`, `1999-05`, `1999/05/17` or `1999:05:17 …` as `YYYY-MM-DD`, the only form that every TV takes.
    static func day(from text: String) -> String? {
        let fields = text.utf8.prefix(10).split { !$0.isDigit }.map { String(Substring($0)) }
        guard let year = fields.first?.prefix(4) else { return nil }
        let startsWithYear = year.utf8.count == 4 && year >= "1000" && text.hasPrefix(year)
        guard startsWithYear else { return nil }
        func field(_ index: Int, upTo last: Int) -> String {
            guard index < fields.count, let value = Int(fields[index]), (1...last).contains(value) else { return "01" }
            return value < 10 ? "0\(value)" : "\(value)"
        }
        return "\(year)-\(field(1, upTo: 12))-\(field(2, upTo: 31))"
    }

    /// Takes the disc's number from the album's title or the file's folder, where many rippers put it.
    mutating func findDisc(folder: String) {
        if let label = album.flatMap(DiscLabel.init(ending:)), !label.rest.isEmpty {
            album = label.rest
            disc = max(label.number, disc ?? 0)
        } else if (disc ?? 1) == 1, let label = DiscLabel(ending: folder.fileName) {
            disc = label.number
        }
    }
}

/// A file's details, or why they could not be read.
typealias Reading = Result<MediaDetails, Failure>
