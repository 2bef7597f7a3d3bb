import HearthBase
import HearthNet
import HearthStore
import HubControl
import HubCore
import MediaModel

/// Something that can be played again: a favourite, an entry of the history, or an alarm's sound.
package struct Pick: Codable, Equatable, Sendable {
    /// Its id among the favourites or in the history.
    package var id: Int?
    package let title: String
    package let artist: String?
    /// As a library's entry has it; `radio` for a station, and `link` or `file` for what was named so.
    package let kind: String
    package let category: LibraryEntry.Category?
    /// A path on the web port.
    package var artwork: String?

    // One of these says what it is.

    /// The ids of a library and of its entry.
    package let library: String?
    package let entry: String?
    /// The id of a saved station.
    package let station: Int?
    package let url: String?
    /// A file or folder outside the shared ones. Only the command line is told of these.
    package let path: String?
}

extension [Pick] {
    /// By its id, its title or a unique part of that.
    package func one(_ wanted: String, what: String, listedBy command: String) throws -> Pick {
        try one(
            called: wanted, what: what, listedBy: command, name: \.title, id: { $0.id.map(String.init) ?? "" },
            rules: [
                { $0.id.map(String.init) == wanted }, { $0.title.folded == wanted.folded },
                { $0.title.folded.contains(wanted.folded) },
            ])
    }
}

/// A `Pick` as it is kept. It is frozen: a member is never renamed or removed, and a new one is optional.
struct SavedPick: Codable, Equatable, Sendable {
    var title: String
    var artist: String?
    var kind: String
    var category: String?
    /// The address of its picture, or for the hub's own library its path on the web port.
    var artwork: String?
    var library: String?
    var entry: String?
    var station: Int?
    var url: String?
    var path: String?
    /// For the history, which plays it again as it was played.
    var isShuffled: Bool?
}

extension SavedPick {
    /// - Parameter artwork: The address of its picture, for another library's entry.
    init(_ listed: LibraryEntry, artwork: String?, isOwn: Bool) {
        self.init(
            title: listed.title, artist: listed.artist, kind: listed.kind, category: listed.category?.rawValue,
            artwork: isOwn ? listed.artwork : artwork, library: listed.library, entry: listed.id)
    }

    init(_ station: Station) { self.init(title: station.name, kind: MediaKind.radio.rawValue, station: station.id) }

    /// The same for the same thing, whatever it was called then.
    var key: String {
        if let library, let entry { return "entry \(library) \(entry)" }
        return station.map { "station \($0)" } ?? url.map { "address \($0)" } ?? "path \(path ?? "")"
    }

    /// That the command line once named a file or a loopback address lets nobody else see or play it.
    func isOpen(to namer: Provenance) -> Bool {
        (path == nil || namer.mayNameFiles) && url.flatMap { WebAddress($0) }.map(namer.mayName) != false
    }

    /// False for a station that has been removed.
    func exists(among stations: [Station]) -> Bool { station == nil || stations.contains { $0.id == station } }

    func shown(id: Int?, stations: [Station], pictures: Artwork) -> Pick {
        let picture =
            stations.first { $0.id == station }?.artwork ?? artwork.flatMap { Artwork.isLasting($0) ? $0 : nil }
        return Pick(
            id: id, title: title, artist: artist, kind: kind, category: category.flatMap(LibraryEntry.Category.init),
            artwork: picture ?? pictures.path(for: artwork, namedBy: .network), library: library, entry: entry,
            station: station, url: url, path: path)
    }
}
