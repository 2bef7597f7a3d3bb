import FoundationEssentials
import HearthBase
import HearthNet
import HearthStore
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
        var conversion: Conversion?
        /// How many seconds into the media, or its subtitles, the stream begins.
        var start = 0.0
        /// For sets that ask for them in a header.
        var subtitles: String?
    }

    static let prefix = "stream"
    static let subtitleType = "text/srt"
    /// An address that was neither handed out nor fetched for this many days is forgotten, unless it is among the
    /// newest: the days may have come from a clock that was set wrong.
    private static let keptDays = 90
    private static let keptNewest = 10_000

    private let store: Store
    private let converter = Converter()
    /// The latest orders that could not be saved: a full disk must not stop the music.
    private let unsaved = Mutex<[(id: String, order: Order)]>([])

    init(store: Store) { self.store = store }

    /// The path at which `order` is served. It ends in the extension, which some players go by.
    func path(for order: Order, fileExtension: String?) throws -> String {
        let text = try JSON.encode(SavedOrder(order))
        let today = Self.today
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
        guard path.hasPrefix("/\(Self.prefix)/") else { return nil }
        let id = String(path.dropFirst(Self.prefix.count + 2).prefix { $0 != "." })
        let found = try store.read { db in
            try db.row("SELECT contents, used FROM streams WHERE id = ?", id) {
                (contents: $0.blob(0), used: $0.int(1))
            }
        }
        guard let found else { return unsaved.withLock { $0.last { $0.id == id }?.order } }
        if found.used != Self.today {
            attempt("Noting a stream's use") {
                try store.write { try $0.run("UPDATE streams SET used = ? WHERE id = ?", Self.today, id) }
            }
        }
        return try JSON.decode(SavedOrder.self, from: found.contents).order()
    }

    func respond(to request: HTTPRequest) async throws -> HTTPResponse {
        guard ["GET", "HEAD"].contains(request.method), let order = try order(at: request.path) else {
            return .notFound
        }
        let source = order.source.hasPrefix("/") ? "http://\(request.local)\(order.source)" : order.source
        var response =
            if let conversion = order.conversion {
                try await converter.respond(to: request, converting: source, by: conversion, from: order.start)
            } else if order.mimeType == Self.subtitleType {
                try await Relay.subtitles(source, advancedBy: order.start)
            } else {
                try await Relay.respond(to: request, from: source, mimeType: order.mimeType)
            }
        response.headers[Transfer.subtitlesHeader] = order.subtitles
        return response
    }

    private static var today: Int { Int(clamping: Date.now.timeIntervalSince1970) / 86_400 }
}
