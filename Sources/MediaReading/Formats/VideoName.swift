import HearthBase
import HearthStore

/// What the name of a video or a folder says, in the forms that people and release groups use.
package struct VideoName: Equatable {
    package struct Episode: Equatable {
        /// Nil if only the folder can tell.
        package var season: Int?
        package var number: Int
        /// Set for a file that holds several.
        package var last: Int?
        package var title: String?
    }

    /// What comes before the year or the episode, such as `Night Ferry`. It may be empty.
    package private(set) var title: String
    package private(set) var year: Int?
    package private(set) var episode: Episode?
    /// Whether it has dots for spaces or words about its encoding, and so is better not shown as it is.
    package let isCluttered: Bool

    /// - Parameter isInSeason: Whether a bare number at its start is an episode's.
    package init(_ name: String, isInSeason: Bool = false) {
        let isDotted = !name.contains(" ") && name.count(where: "._".contains) > 1
        let spaced = (isDotted ? String(name.map { "._".contains($0) ? " " : $0 }) : name).trimmingPrefix(
            Self.releaseGroup)
        func withoutClutter(_ text: Substring) -> Substring {
            text[..<(text.firstMatch(of: Self.releaseWord)?.range.lowerBound ?? text.endIndex)]
        }
        let hasClutter = spaced.contains(Self.releaseWord)
        isCluttered = isDotted || hasClutter
        var head = withoutClutter(spaced)
        if let (range, found) = Self.markedEpisode(in: spaced) ?? (isInSeason ? Self.bareEpisode(in: head) : nil) {
            episode = found
            episode?.title = Self.tidy(withoutClutter(spaced[range.upperBound...])).nonEmpty
            head = withoutClutter(spaced[..<range.lowerBound])
        }
        title = Self.tidy(head)
        // "Holiday 2019" is no film, so a year without brackets counts only in a release's name.
        let isRelease = hasClutter || !name.contains(" ") && name.contains(".") || episode != nil
        let bare = isRelease ? head.matches(of: Self.bareYear).last : nil
        guard let match = head.firstMatch(of: Self.bracketedYear) ?? bare,
            let before = Self.tidy(head[..<match.range.lowerBound]).nonEmpty
        else { return }
        title = before
        year = Int(match.1)
    }

    /// Such as `Night Ferry (1999)`.
    package var titleAndYear: String { year.map { "\(title) (\($0))" } ?? title }

    /// The season that a folder holds, and the series' name if the folder has that too.
    package static func season(ofFolder name: String) -> (number: Int, series: String?)? {
        if ["specials", "special"].contains(name.lowercasedASCII) { return (0, nil) }
        if name.lowercasedASCII.hasPrefix("season "),
            let place = DiscLabel.numberWords.firstIndex(of: String(name.lowercasedASCII.dropFirst(7)))
        {
            return (place + 1, nil)
        }
        guard let match = name.firstMatch(of: seasonFolder), let number = Int(match.1) else { return nil }
        let before = String(name[..<match.range.lowerBound].map { "._".contains($0) ? " " : $0 })
        return (number, tidy(before[...]).nonEmpty)
    }

    /// A sample, a trailer or the like, by its own name or its folder's.
    package static func isExtra(_ stem: String, in folder: String) -> Bool {
        // An episode may be called "The Trailer", and a series "Extras".
        let isEpisode = markedEpisode(in: stem[...]) != nil && !(stem + folder).lowercasedASCII.contains("sample")
        return !isEpisode && (stem.contains(extraEnding) || extraFolders.contains(folder.lowercasedASCII))
    }

    /// A name that a camera, a phone or a disc gave.
    package static func isSerialNumber(_ stem: String) -> Bool { stem.contains(serialNumber) }

    private static func markedEpisode(in text: Substring) -> (Range<String.Index>, Episode)? {
        for pattern in [seasonAndEpisode, seasonByEpisode, spelledOut] {
            guard let match = text.firstMatch(of: pattern), let number = Int(match.2) else { continue }
            return (match.range, Episode(season: Int(match.1), number: number, last: match.3.flatMap { Int($0) }))
        }
        return nil
    }

    private static func bareEpisode(in text: Substring) -> (Range<String.Index>, Episode)? {
        let match =
            text.firstMatch(of: episodeAlone) ?? text.prefixMatch(of: leadingNumber)
            ?? text.firstMatch(of: numberAfterDash)
        guard let match, let number = Int(match.1) else { return nil }
        return (match.range, Episode(number: number))
    }

    private static func tidy(_ text: Substring) -> String {
        let start = text.drop(while: " -–_:".contains)
        return String(start.dropLast(start.reversed().prefix(while: " -–._([".contains).count)).trimmingPrefix(". ")
            .trimmed
    }

    private static let extraFolders: Set = [
        "sample", "samples", "trailers", "extras", "featurettes", "behind the scenes", "deleted scenes", "interviews",
    ]

    // A regular expression is never changed once it is made.
    nonisolated(unsafe) private static let seasonAndEpisode =
        #/(?i)(?:^|[\W_])s([0-9]{1,4})[ ._-]?e([0-9]{1,4})(?:(?:-?e|-)([0-9]{1,4}))*(?![0-9])/#
    nonisolated(unsafe) private static let seasonByEpisode =
        #/(?i)(?:^|[\W_])([0-9]{1,2})x([0-9]{2,3})(?:[x-]([0-9]{2,3}))*(?![0-9a-z])/#
    nonisolated(unsafe) private static let spelledOut =
        #/(?i)(?:^|[\W_])season[ ._]?([0-9]{1,4})[\W_]*episode[ ._]?([0-9]{1,4})(?:-([0-9]{1,4}))?/#
    nonisolated(unsafe) private static let episodeAlone =
        #/(?i)(?:^|[\W_])(?:e|ep|episode|folge)[ ._]?([0-9]{1,4})(?![0-9])/#
    nonisolated(unsafe) private static let numberAfterDash = #/ - ([0-9]{2,3})(?![0-9])/#
    nonisolated(unsafe) private static let releaseGroup = #/\[[^\]]*\] ?(?=[^\[])/#
    nonisolated(unsafe) private static let leadingNumber = #/([0-9]{1,3})(?![0-9])/#
    nonisolated(unsafe) private static let seasonFolder =
        #/(?i)(?:^|[\W_])(?:(?:season|series|staffel|saison|temporada|stagione|seizoen)[ ._-]*|s)([0-9]{1,4})(?![0-9a-z])/#
    nonisolated(unsafe) private static let bracketedYear = #/[(\[]((?:18|19|20)[0-9]{2})[)\]]/#
    nonisolated(unsafe) private static let bareYear =
        #/[ ._]((?:19|20)[0-9]{2})(?![0-9a-zA-Z]|[ ._-][0-9]{2}[ ._-][0-9]{2})/#
    nonisolated(unsafe) private static let releaseWord =
        #/(?i)[ ._(\[-](?:[0-9]{3,4}[pi]|4k|uhd|blu-?ray|b[dr]rip|dvdrip|web-?(?:dl|rip)|hdtv|hdrip|remux|[xh][ .]?26[45]|hevc|xvid|divx)(?![0-9a-z])/#
    nonisolated(unsafe) private static let extraEnding =
        #/(?i)(?:^|[._-])(?:sample|trailer|featurette|behindthescenes|deleted)[0-9]*$|^sample[._-]/#
    nonisolated(unsafe) private static let serialNumber =
        #/(?i)^(?:(?:img|vid|mvi|mov|dsc.?|gopr|g[hx]|pxl|dji|vts|video|screen recording|whatsapp video)[ _-]?[0-9t]|[0-9]{5}|[0-9]{4}-[0-9]{2})/#
}
