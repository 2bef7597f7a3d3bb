import HearthBase
import HearthNet
import HearthStore
import Synchronization

/// Files outside the shared folders that are being played, each served under an id that cannot be guessed.
///
/// Under `serve` the ids are saved, since a player goes on using them through a restart of the hub.
package final class CastFiles: Sendable {
    package struct Offer: Sendable {
        package let file: LocalFile
        package let mimeType: String
        /// Further response headers, such as a `Transfer`'s.
        package let headers: [String: String]

        package init(_ file: LocalFile, mimeType: String, headers: [String: String] = [:]) {
            self.file = file
            self.mimeType = mimeType
            self.headers = headers
        }
    }

    package static let prefix = "/cast/"
    static let schema = Schema(
        component: "casts",
        migrations: [
            "create":
                "CREATE TABLE cast_file (id TEXT PRIMARY KEY, path TEXT NOT NULL, type TEXT NOT NULL, headers TEXT NOT NULL)"
        ])

    private let store: Store
    /// Nil for a lone command, which neither saves ids nor serves the hub's.
    private let saved: Store?
    /// Those that cannot be saved: handed-over files, and all of a lone command's.
    private let held = Mutex<[String: Offer]>([:])
    /// Ids that have ended, but that a full disk has kept in the table.
    private let unremoved = Mutex<Set<String>>([])
    /// The ids in the queue of each player that has gone.
    private let withheld = Mutex<[String: Set<String>]>([:])

    init(store: Store, isServing: Bool) {
        self.store = store
        saved = isServing ? store : nil
    }

    /// Starts serving files, and returns each one's path on the media port. It ends in the file's own extension.
    package func share(_ offers: [Offer]) throws -> [String] {
        let entries = offers.map { (id: [UInt8].random(count: 16).hex, offer: $0) }
        guard !entries.isEmpty else { return [] }
        try saved?.write { database in
            for (id, offer) in entries where offer.file.handedOver == nil {
                let headers = try JSON.text(offer.headers)
                try database.run(
                    "INSERT INTO cast_file VALUES (?, ?, ?, ?)", id, offer.file.path, offer.mimeType, headers)
            }
        }
        held.withLock { held in
            for (id, offer) in entries where saved == nil || offer.file.handedOver != nil { held[id] = offer }
        }
        return entries.map { id, offer in
            let name = offer.file.path.split(separator: "/").last?.split(separator: ".").dropFirst().last
            return Self.prefix + id + (name.map { "." + $0.percentEncoded } ?? "")
        }
    }

    /// Stops serving the files at these paths. A lone command does so for the next hub too.
    package func release(_ paths: some Sequence<String>) {
        let ids = paths.compactMap(Self.id)
        held.withLock { held in for id in ids { held[id] = nil } }
        unremoved.withLock { unremoved in
            unremoved.formUnion(ids)
            guard !unremoved.isEmpty else { return }
            let isRemoved = attempt("Ending the serving of files") { [unremoved] in
                try store.write { database in
                    for id in unremoved { try database.run("DELETE FROM cast_file WHERE id = ?", id) }
                    return true
                }
            }
            if isRemoved == true { unremoved = [] }
        }
    }

    /// Stops serving these paths until the player that they are for is back, which no paths say.
    package func withhold(_ paths: some Sequence<String>, of player: String) {
        let ids = Set(paths.compactMap(Self.id))
        withheld.withLock { $0[player] = ids.isEmpty ? nil : ids }
    }

    /// The same as `offer`, less what is withheld.
    package func servedOffer(at path: String) throws -> Offer? {
        guard let id = Self.id(in: path), withheld.withLock({ !$0.values.contains { $0.contains(id) } }) else {
            return nil
        }
        return try offer(at: path)
    }

    /// What is behind a path that `share` returned.
    package func offer(at path: String) throws -> Offer? {
        guard let id = Self.id(in: path), unremoved.withLock({ !$0.contains(id) }) else { return nil }
        return try held.withLock { $0[id] }
            ?? saved?.read { database in
                try database.row("SELECT path, type, headers FROM cast_file WHERE id = ?", id) {
                    Offer(
                        LocalFile(path: $0.text(0)), mimeType: $0.text(1),
                        headers: try JSON.decode(from: $0.text(2).utf8))
                }
            }
    }

    /// Whether the hub has only the command line's descriptor of the file, and so cannot open it again once it ends.
    package func isHandedOver(_ path: String) -> Bool {
        Self.id(in: path).map { id in held.withLock { $0[id]?.file.handedOver != nil } } ?? false
    }

    /// The paths of the saved files inside a folder.
    package func sharedPaths(in folder: String) throws -> Set<String> {
        let sql = "SELECT id, path FROM cast_file WHERE substr(path, 1, length(?1)) = ?1"
        let files = try saved?.read { try $0.rows(sql, folder + "/") { (id: $0.text(0), path: $0.text(1)) } } ?? []
        let released = unremoved.withLock { $0 }
        return Set(files.filter { !released.contains($0.id) }.map(\.path))
    }

    func respond(to request: HTTPRequest) async throws -> HTTPResponse {
        guard request.isGetOrHead, let offer = try servedOffer(at: request.path) else {
            return .notFound
        }
        let file: OpenFile
        do { file = try await offer.file.open() } catch let failure as Failure where failure.kind != .unavailable {
            Log.detail(failure.message)
            return .notFound
        }
        var response = HTTPResponse(file: file, type: offer.mimeType, for: request)
        for (name, value) in offer.headers { response.headers[name] = value }
        return response
    }

    private static func id(in path: String) -> String? {
        path.hasPrefix(prefix) ? String(path.dropFirst(prefix.count).prefix { $0 != "." }) : nil
    }
}
