import CTags
import HearthBase

/// The properties of one file, gathered from all of its tags. The first tag that gives a property wins.
struct TagSheet {
    private static let longestValue = 500
    private static let mostValues = 32
    /// More than any property has.
    private static let namesPerTag = 16
    /// The media kind that iTunes gives an audiobook.
    private static let audiobookKinds = ["2", "audiobook"]
    private static let identifiers: KeyValuePairs<TagProperty, String> = [
        .recordingID: "recording", .albumID: MediaDetails.albumKey, .releaseGroupID: "releaseGroup",
        .artistID: "artist", .albumArtistID: "albumArtist",
    ]

    private var entries = [(rank: Int, values: [String])](repeating: (.max, []), count: TagProperty.allCases.count)
    private var tagNumber = 0

    subscript(property: TagProperty) -> [String] { entries[property.rawValue].values }

    /// - Parameter list: As `ctags_audio.properties` describes.
    mutating func add(list: UnsafeBufferPointer<UInt8>) {
        var fields = ZeroEndedFields(list)
        while !fields.isAtEnd {
            guard let name = fields.next() else {
                tagNumber += 1
                continue
            }
            add(name, fields.next() ?? "")
        }
    }

    /// - Parameter name: In upper case.
    mutating func add(_ name: String, _ text: String) {
        guard let (property, place) = TagProperty.byName[name] else { return }
        let isCut = text.utf8.count > Self.longestValue && property != .cueSheet
        let value = isCut ? text.cut(toScalars: Self.longestValue).trimmed : text.trimmed
        let rank = tagNumber * Self.namesPerTag + place
        let known = entries[property.rawValue].rank
        guard !value.isEmpty, rank <= known else { return }
        if rank < known {
            entries[property.rawValue] = (rank, [value])
        } else if self[property].count < Self.mostValues, !self[property].contains(value) {
            entries[property.rawValue].values.append(value)
        }
    }

    /// Fills in all that tags say of a track.
    func describe(_ details: inout MediaDetails, in folder: MusicFolder) {
        details.title = self[.title].first
        details.titleSort = self[.titleSort].first
        details.album = self[.album].first
        details.albumSort = self[.albumSort].first
        details.credit(self[.artist], as: .artist, listed: self[.artists], sortedAs: self[.artistSort])
        details.credit(
            self[.albumArtist], as: .albumArtist, listed: self[.albumArtists], sortedAs: self[.albumArtistSort])
        details.credit(self[.composer], as: .composer, sortedAs: self[.composerSort])
        details.credit(self[.conductor], as: .conductor)
        details.credit(self[.genre].map(Self.genre), as: .genre)
        details.originalDate = self[.originalDate].first.flatMap(MediaDetails.day)
        details.date = self[.date].first.flatMap(MediaDetails.day) ?? details.originalDate
        details.isCompilation = self[.compilation].contains { ["1", "true", "yes"].contains($0.lowercasedASCII) }
        details.isSpoken = self[.mediaKind].contains { Self.audiobookKinds.contains($0.lowercasedASCII) }
        details.disc = self[.disc].first.flatMap(TrackPosition.init)?.track
        details.findDisc(folder: folder)
        if let position = self[.track].first.flatMap(TrackPosition.init) {
            details.track = position.track
            details.disc = position.disc(taggedAs: details.disc)
        }
        for (property, key) in Self.identifiers where !self[property].isEmpty {
            details.musicBrainz[key] = self[property].flatMap {
                $0.lowercasedASCII.split(whereSeparator: "/; ".contains)
            }
            .map(String.init)
        }
    }

    /// ID3v1's genres go by number, such as `17` or `(17)`, in other tags too.
    private static func genre(_ text: String) -> String {
        let isBracketed = text.utf8.first == UInt8(ascii: "(") && text.utf8.last == UInt8(ascii: ")")
        guard isBracketed || text.utf8.first?.isDigit == true,
            let number = UInt8(isBracketed ? text.dropFirst().dropLast() : text[...])
        else { return text }
        return String(cString: ctags_genre(Int32(number))).nonEmpty ?? text
    }
}
