import HearthBase
import HearthNet
import MediaModel

/// M3U, M3U8, PLS, ASX and XSPF playlists.
package enum PlaylistFile {
    package struct Entry: Equatable, Sendable {
        /// A path or address, exactly as the playlist has it.
        package var location: String
        package var title: String?
        /// In seconds.
        package var duration: Double?

        package init(location: String, title: String? = nil, duration: Double? = nil) {
            self.location = location
            self.title = title
            self.duration = duration
        }

        /// Whether it names something on the network rather than a file.
        package var isRemote: Bool {
            guard let (scheme, rest) = location.split(once: ":"), rest.hasPrefix("//") else { return false }
            return scheme.count > 1 && scheme.allSatisfy(\.isLetter) && scheme.lowercased() != "file"
        }
    }

    package static func isPlaylist(path: String) -> Bool {
        ["m3u", "m3u8", "pls", "asx", "xspf"].contains(path.fileExtension)
    }

    /// Whether the first bytes of something are those of a playlist.
    ///
    /// - Parameter isCalledPlaylist: Whether its name or type says so, in which case any text will do.
    package static func isBeginning(_ bytes: [UInt8], isCalledPlaylist: Bool) -> Bool {
        let head = bytes.prefix(1024)
        let isWideText = head.starts(with: [0xFF, 0xFE]) || head.starts(with: [0xFE, 0xFF])
        // MP3 may begin with the same two bytes as UTF-16, so that is read only as far as its ASCII goes.
        let narrow = isWideText ? head.dropFirst(2).filter { $0 != 0 } : Array(head)
        guard !narrow.contains(where: { $0 < 9 }) else { return false }
        let text = String(decoding: narrow, as: UTF8.self).trimmingPrefix("\u{FEFF}").trimmed.lowercased()
        let marks = ["#extm3u", "#extinf", "[playlist]", "[reference]", "file1=", "http://", "https://"]
        return isCalledPlaylist || marks.contains(where: text.hasPrefix) || XMLPlaylist.isBeginning(text)
    }

    package struct Contents: Sendable {
        package let entries: [Entry]
        /// For a message about an entry that finds no file: the encoding that was guessed, if one was, and the fix.
        package let encodingAdvice: String?
    }

    /// Reads any of the formats, telling them apart by content.
    package static func parse(_ bytes: [UInt8]) throws(Failure) -> [Entry] { try entries(in: TextFile(bytes)) }

    /// The web addresses in a list that came from `base`. Whatever else it names, such as a file, is left out.
    package static func webEntries(in bytes: [UInt8], from base: WebAddress?) throws(Failure) -> [(
        address: WebAddress, entry: Entry
    )] {
        var found: [(address: WebAddress, entry: Entry)] = []
        // Each relative entry grows by its base.
        var listing = Budget.Listing()
        for entry in try parse(bytes) {
            guard let address = WebAddress(entry.location, relativeTo: base) else { continue }
            try listing.add([address.description, address.path])
            found.append((address, entry))
        }
        return found
    }

    /// Reads a file. It blocks on the disk.
    package static func read(_ file: OpenFile, named name: String) throws -> Contents {
        let text = TextFile(try TextFile.contents(of: file, named: name))
        return Contents(entries: try entries(in: text), encodingAdvice: text.encodingAdvice(about: "The playlist"))
    }

    private static func entries(in text: TextFile) throws(Failure) -> [Entry] {
        // Each line that is split off takes memory, and no playlist within the limit has more.
        let lines = text.utf8.split(separator: 0x0A, maxSplits: 8 * Limits.queueEntries).lazy
            .compactMap { String(decoding: $0, as: UTF8.self).trimmingPrefix("\u{FEFF}").trimmed.nonEmpty }
        let first = lines.first { !$0.hasPrefix("#") && !$0.hasPrefix(";") }?.lowercased() ?? ""
        let opening = String(decoding: text.utf8.prefix(1024), as: UTF8.self).lowercased()
        if first.hasPrefix("<"), XMLPlaylist.isBeginning(opening) { return try XMLPlaylist.entries(in: text.utf8) }
        let isPLS = first == "[playlist]" || first == "[reference]" || first.hasPrefix("file1=")
        guard !isPLS else { return try parsePLS(lines) }
        try Limits.checkPlaylist(count: countOfPlainLines(in: text.utf8))
        return try parseM3U(lines)
    }

    /// How many lines begin with a letter, a digit or a slash. In M3U each of them is an entry.
    private static func countOfPlainLines(in utf8: [UInt8]) -> Int {
        var count = 0
        var previous = UInt8(0x0A)
        for byte in utf8 {
            if previous == 0x0A, (UInt8(ascii: "/")...UInt8(ascii: "z")).contains(byte) { count += 1 }
            previous = byte
        }
        return count
    }

    private static func parseM3U(_ lines: some Sequence<String>) throws(Failure) -> [Entry] {
        var entries: [Entry] = []
        var next = Entry(location: "")
        for line in lines {
            if Substring(line.utf8.prefix(8)).equalsIgnoringCase("#EXTINF:") {
                // Attributes may come before the title, and their quoted values may hold commas.
                var isQuoted = false
                let comma = line.utf8.firstIndex { byte in
                    if byte == UInt8(ascii: "\"") { isQuoted.toggle() }
                    return byte == UInt8(ascii: ",") && !isQuoted
                }
                next.title = comma.flatMap {
                    String(decoding: line.utf8[$0...].dropFirst(), as: UTF8.self).trimmed.nonEmpty
                }
                next.duration = seconds(line.dropFirst(8).trimmed.prefix { $0 != "," && $0 != " " })
            } else if !line.hasPrefix("#") || isFileNamedWithHash(line) {
                next.location = unquoted(line)
                entries.append(exchange(&next, with: Entry(location: "")))
                try Limits.checkPlaylist(count: entries.count)
            }
        }
        return entries
    }

    private static func parsePLS(_ lines: some Sequence<String>) throws(Failure) -> [Entry] {
        var entries: [Int: Entry] = [:]
        for line in lines {
            guard let (left, right) = line.split(once: "=") else { continue }
            let key = left.trimmed.lowercased()
            let value = right.trimmed
            guard let number = Int(key.drop(while: \.isLetter)) else { continue }
            var entry = entries[number] ?? Entry(location: "")
            switch key.prefix(while: \.isLetter) {
            case "file", "ref": entry.location = unquoted(value)
            case "title": entry.title = value.nonEmpty
            case "length": entry.duration = seconds(value[...])
            default: continue
            }
            entries[number] = entry
            try Limits.checkPlaylist(count: entries.count)
        }
        return entries.sorted { $0.key < $1.key }.map(\.value).filter { !$0.location.isEmpty }
    }

    /// "#9 Dream.mp3" is a track; "#song.mp3" and "# song.mp3" are tracks that were commented out.
    private static func isFileNamedWithHash(_ line: String) -> Bool {
        let afterNumber = line.dropFirst().drop(while: \.isNumber)
        let startsWithNumber = afterNumber.utf8.count < line.utf8.count - 1 && !line.hasPrefix("#0")
        return startsWithNumber && MediaType(path: line) != nil
    }

    /// Windows's "Copy as path" puts quotes round a path.
    private static func unquoted(_ text: String) -> String {
        let isQuoted = text.hasPrefix("\"") && text.hasSuffix("\"")
        return isQuoted && text.count > 2 ? String(text.dropFirst().dropLast()) : text
    }

    private static func seconds(_ text: Substring) -> Double? { Double(text).flatMap(MediaInfo.plausible) }
}

extension Limits {
    package static func checkPlaylist(count: Int) throws(Failure) {
        guard count > queueEntries else { return }
        throw Failure(.limit, "That is more than the \(queueEntries) entries that a playlist or queue may hold.")
    }
}
