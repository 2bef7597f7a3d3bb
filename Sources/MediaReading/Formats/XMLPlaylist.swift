import HearthBase
import HearthNet

/// ASX and XSPF playlists.
enum XMLPlaylist {
    /// - Parameter text: In lower case.
    static func isBeginning(_ text: String) -> Bool {
        guard text.trimmingPrefix("\u{FEFF}").trimmed.hasPrefix("<"), !text.contains("<html") else { return false }
        return text.contains("<asx") || text.contains("<playlist") && text.contains("xspf")
            || text.contains("<tracklist")
    }

    /// - Parameter utf8: The document, whatever encoding it declares.
    static func entries(in utf8: [UInt8]) throws(Failure) -> [PlaylistFile.Entry] {
        var text = String(decoding: utf8, as: UTF8.self)
        if let declaration = text.firstRange(of: "<?xml"), let end = text.firstRange(of: "?>"),
            declaration.lowerBound < end.upperBound
        {
            text.removeSubrange(..<end.upperBound)
        }
        let root: XMLElement
        do {
            root = try XMLElement.parse(lowercasingTags(of: text))
        } catch {
            throw Failure(.invalid, "The playlist cannot be read: \(error).")
        }
        var entries = root.name == "asx" ? asxEntries(in: root) : xspfEntries(in: root)
        try Limits.checkPlaylist(count: entries.count)
        // A station's name is often the list's.
        if Set(entries.map(\.title)) == [nil] {
            for place in entries.indices { entries[place].title = root.text(of: "title") }
        }
        return entries
    }

    /// An entry's further addresses are mirrors of its first.
    private static func asxEntries(in root: XMLElement) -> [PlaylistFile.Entry] {
        root.children.compactMap { entry in
            let addresses = (entry.name == "entry" ? entry.children("ref") : [entry]).compactMap {
                $0[attribute: "href"]?.trimmed.nonEmpty
            }
            guard ["entry", "entryref"].contains(entry.name),
                let address = addresses.first(where: { $0.lowercased().hasPrefix("http") }) ?? addresses.first
            else { return nil }
            // Windows Media servers answer HTTP at their MMS addresses.
            let location = address.lowercased().hasPrefix("mms://") ? "http" + address.dropFirst(3) : address
            return PlaylistFile.Entry(location: location, title: entry.text(of: "title"))
        }
    }

    private static func xspfEntries(in root: XMLElement) -> [PlaylistFile.Entry] {
        (root.child("tracklist")?.children("track") ?? []).compactMap { track in
            guard let location = track.text(of: "location") else { return nil }
            let milliseconds = track.text(of: "duration").flatMap { UInt32($0) }.flatMap { $0 > 0 ? Double($0) : nil }
            return PlaylistFile.Entry(
                location: location, title: track.text(of: "title"), duration: milliseconds.map { $0 / 1000 })
        }
    }

    /// ASX ignores case, so `<Entry>` may end in `</ENTRY>`.
    private static func lowercasingTags(of text: String) -> [UInt8] {
        var isInName = false
        return text.utf8.map { byte in
            let isCapital = (UInt8(ascii: "A")...UInt8(ascii: "Z")).contains(byte)
            let isLetter = isCapital || (UInt8(ascii: "a")...UInt8(ascii: "z")).contains(byte)
            isInName = byte == UInt8(ascii: "<") || isInName && (isLetter || byte == UInt8(ascii: "/"))
            return isInName && isCapital ? byte + 32 : byte
        }
    }
}
