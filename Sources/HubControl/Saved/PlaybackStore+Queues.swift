import HearthBase
import HearthStore
import HubCore
import MediaModel

/// A queue's entries are written before its order names them, and removed after it has stopped to. So the order alone
/// says what is in the queue, and one small transaction changes it.
extension PlaybackStore {
    /// After so many edits the order is written whole again.
    private static let mostEdits = 1_000
    /// More entries than this are written and removed off Swift's pool.
    private static let fewEntries = 100
    private static let queueTables = ["queues", "queue_orders", "queue_edits", "queue_entries"]

    /// The players that were on a queue of the hub's when it was last saved.
    func playersInUse() throws -> [String] {
        try store.read { try $0.rows("SELECT player FROM queues WHERE is_playing") { $0.text(0) } }
    }

    func playersWithEntries() throws -> [String] {
        let sql = "SELECT player FROM queues q WHERE EXISTS (SELECT 1 FROM queue_entries WHERE player = q.player)"
        return try store.read { try $0.rows(sql) { $0.text(0) } }
    }

    /// A player's queue, unless it is still at `revision`. With no hub running, another command may have changed it.
    func load(_ player: String, unlessAt known: Int) async throws -> (QueueState, QueueEntries, revision: Int)? {
        let head = "SELECT revision, progress FROM queues WHERE player = ? AND revision != ?"
        guard try store.read({ try $0.row(head, player, known) { _ in true } }) != nil else { return nil }
        return try await offload {
            let rows = try store.read { db in
                (
                    head: try db.row(head, player, known) { (revision: $0.int(0), progress: $0.blob(1)) },
                    order: try db.row("SELECT contents FROM queue_orders WHERE player = ?", player) { $0.blob(0) },
                    edits: try db.rows("SELECT contents FROM queue_edits WHERE player = ? ORDER BY rowid", player) {
                        $0.blob(0)
                    }, entries: try Self.entries(of: player, in: db)
                )
            }
            guard let head = rows.head else { return nil }
            var state = QueueState(progress: try JSON.decode(SavedProgress.self, from: head.progress).progress)
            if let order = rows.order {
                state.queue = PlayQueue(
                    try JSON.decode(from: order), edits: try rows.edits.map { try JSON.decode(from: $0) })
            }
            let listed = Set(state.queue.ids)
            let items = try decode(rows.entries.filter { listed.contains($0.id) })
            state.queue.remove(listed.subtracting(items.keys))
            // The process may have ended between a change of the order and the player's following it.
            if let entry = state.progress.watch?.current.entry, items[entry] == nil { state.progress.watch = nil }
            if let entry = state.progress.current, items[entry] == nil { state.progress.current = nil }
            return (state, QueueEntries(items), head.revision)
        }
    }

    /// Writes the progress and what has changed of the order in one transaction, and returns the new revision.
    ///
    /// - Parameter known: The revision that those changes were made to.
    func save(_ state: QueueState, over known: Int, for player: String) throws -> Int {
        let revision = Int.random(in: 1...Int.max)
        try store.write { db in
            func takesEdit() throws -> Bool {
                let sql =
                    "SELECT (SELECT count(*) FROM queue_edits WHERE player = ?1), revision FROM queues WHERE player = ?1"
                return try db.row(sql, player) { $0.int(0) < Self.mostEdits && $0.int(1) == known } ?? false
            }
            switch state.queue.unsavedChange {
            case .nothing: break
            case .edit(let edit) where try takesEdit():
                try db.run("INSERT INTO queue_edits VALUES (?, ?)", player, JSON.encode(edit))
            case .edit, .whole:
                try db.run("REPLACE INTO queue_orders VALUES (?, ?)", player, JSON.encode(state.queue.saved))
                try db.run("DELETE FROM queue_edits WHERE player = ?", player)
            }
            let isPlaying = state.progress.watch?.isResting == false
            try db.run(
                "REPLACE INTO queues VALUES (?, ?, ?, ?)", player, revision, JSON.encode(SavedProgress(state.progress)),
                isPlaying)
        }
        return revision
    }

    /// Writes entries under ids that follow each other.
    func saveEntries(_ items: [MediaItem], from firstID: Int, of player: String) async throws {
        @Sendable func save() throws {
            // A transaction at a time, so that others get their turn at the file.
            for start in stride(from: 0, to: items.count, by: 1_000) {
                let texts = try items[start...].prefix(1_000).map { try JSON.encode(SavedItem($0)) }
                try store.write { db in
                    for (id, text) in zip((firstID + start)..., texts) {
                        try db.run("REPLACE INTO queue_entries VALUES (?, ?, ?)", player, id, text)
                    }
                }
            }
        }
        items.count > Self.fewEntries ? try await offload(save) : try save()
    }

    /// Removes entries that the order no longer names. Any that stay behind do no harm.
    func removeEntries(_ ids: [Int], of player: String) async {
        @Sendable func remove() throws {
            for start in stride(from: 0, to: ids.count, by: 1_000) {
                try store.write { db in
                    for id in ids[start...].prefix(1_000) {
                        try db.run("DELETE FROM queue_entries WHERE player = ? AND id = ?", player, id)
                    }
                }
            }
        }
        await attempt("Removing a queue's entries") {
            ids.count > Self.fewEntries ? try await offload(remove) : try remove()
        }
    }

    /// The cast files that a player's saved entries name.
    func files(of player: String) async throws -> Set<String> {
        try await offload { QueueEntries(try decode(store.read { try Self.entries(of: player, in: $0) })).files }
    }

    /// Gives one player's queue, and what can be undone of it, to another that has none.
    func moveQueue(of player: String, to heir: String) async throws {
        try await offload {
            try store.write { db in
                for table in Self.queueTables { try db.run("DELETE FROM \(table) WHERE player = ?", heir) }
                for table in Self.queueTables + ["undo_steps"] {
                    try db.run("UPDATE \(table) SET player = ? WHERE player = ?", heir, player)
                }
            }
        }
    }

    func removeQueue(of player: String) async throws {
        try await offload {
            try store.write { db in
                for table in Self.queueTables {
                    try db.run("DELETE FROM \(table) WHERE player = ?", player)
                }
                try Self.removeUndo(of: player, in: db)
            }
        }
    }

    private static func entries(of player: String, in db: Database) throws -> [(id: Int, text: [UInt8])] {
        try db.rows("SELECT id, item FROM queue_entries WHERE player = ?", player) { ($0.int(0), $0.blob(1)) }
    }

    private func decode(_ entries: [(id: Int, text: [UInt8])]) throws -> [Int: MediaItem] {
        let libraries = libraries()
        let items = try entries.lazy.map {
            ($0.id, try JSON.decode(SavedItem.self, from: $0.text).item(among: libraries))
        }
        return Dictionary(items) { $1 }
    }
}
