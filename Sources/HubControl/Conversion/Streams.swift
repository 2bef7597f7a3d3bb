import FoundationEssentials
import HearthBase
import HearthNet
import HearthStore
import HubCore
import MediaConversion
import MediaLibrary
import MediaModel
import Synchronization

/// Serves the media that a player cannot take straight from its source: relayed as it is, or converted.
///
/// Each stream has an opaque address that outlives the hub, since players keep addresses in their queues.
final class Streams: Sendable {
    /// What is behind one address.
    struct Order: Equatable, Sendable {
        /// An address, or a path on this port.
        var source: String
        var mimeType: String?
        /// What the source's site demands of a request.
        var headers: [String: String] = [:]
        var conversion: Conversion?
        /// How many seconds into the media, or its subtitles, the stream or its playing begins.
        var start = 0.0
        /// For sets that ask for them in a header.
        var subtitles: String?
        /// Set if the order is for the text of this stream of the source.
        var subtitleStream: Int?
        /// Set if `subtitles` are part of its playlist.
        var rendition: Rendition?
        var stationName: String?
    }

    struct Rendition: Equatable, Sendable {
        let language: String?
        let isShown: Bool
    }

    static let prefix = "stream"
    static let subtitleType = "text/srt"
    static let webVTTType = "text/vtt"
    /// An address that was neither handed out nor fetched for this many days is forgotten, unless it is among the
    /// newest: the days may have come from a clock that was set wrong.
    private static let keptDays = 90
    private static let keptNewest = 10_000

    private let store: Store
    let mediaPort: MediaPort
    let sources: MediaSources
    let converter: Converter
    let embeddedSubtitles: EmbeddedSubtitles
    /// The id of the stream that each device is on.
    let idsByPlayer = Mutex<[String: String]>([:])
    /// The latest orders that could not be saved: a full disk must not stop the music.
    private let unsaved = Mutex<[(id: String, order: Order)]>([])

    init(_ core: Core, sources: MediaSources, converter: Converter) {
        store = core.store
        mediaPort = core.mediaPort
        embeddedSubtitles = EmbeddedSubtitles(tasks: core.tasks)
        self.sources = sources
        self.converter = converter
    }

    /// The path at which `order` is served. It ends in the extension, which some players go by.
    func path(for order: Order, fileExtension: String?) throws -> String {
        let text = try JSON.encode(SavedOrder(order))
        let today = Date.today
        let fresh = [UInt8].random(count: 16).hex
        let id = attempt("Saving a stream's address") {
            try store.write { db in
                try db.run(
                    "DELETE FROM streams WHERE used < ? AND rowid <= (SELECT max(rowid) FROM streams) - ?",
                    today - Self.keptDays, Self.keptNewest)
                return try db.row(
                    "INSERT INTO streams VALUES (?, ?, ?) ON CONFLICT (contents) DO UPDATE SET used = excluded.used RETURNING id",
                    fresh, text, today
                ) { $0.text(0) }
            }
        }
        if id == nil { unsaved.withLock { $0 = $0.suffix(999) + [(fresh, order)] } }
        return "/\(Self.prefix)/\(id ?? fresh)" + (fileExtension.map { ".\($0)" } ?? "")
    }

    /// What is behind a path, if it is one of these.
    func order(at path: String) throws -> Order? {
        guard let id = Self.id(in: path) else { return nil }
        let found = try store.read { db in
            try db.row("SELECT contents, used FROM streams WHERE id = ?", id) {
                (contents: $0.blob(0), used: $0.int(1))
            }
        }
        guard let found else { return unsaved.withLock { $0.last { $0.id == id }?.order } }
        if found.used != Date.today {
            attempt("Noting a stream's use") {
                try store.write { try $0.run("UPDATE streams SET used = ? WHERE id = ?", Date.today, id) }
            }
        }
        return try JSON.decode(SavedOrder.self, from: found.contents).order()
    }

    static func id(in path: String) -> String? {
        guard path.hasPrefix("/\(prefix)/") else { return nil }
        return String(path.dropFirst(prefix.count + 2).prefix { $0 != "." && $0 != "/" })
    }
}
