import HearthBase
import HearthStore
import HubCore
import MediaModel

/// What a change took from a queue, less the entries. It is frozen: a member is never renamed or removed, and a new one
/// is optional.
struct SavedUndo: Codable, Equatable {
    /// Where the entries stood, if they are to go back among the others. Without it they are the whole queue.
    let places: [Int]?
    /// The place of the entry that the player was on, if that is among them.
    let current: Int?
    let position: Double?
    let state: String
    let shuffle: Bool?
    let repeats: String?
    /// The file behind each address of a picture or subtitles, since those end when their entries leave a queue.
    let files: [String: String]
    /// Whether the last entry is no part of the queue, but a station that played beside it.
    let endsWithStation: Bool?
}

/// Each player's last few steps, of which the latest is undone first.
extension PlaybackStore {
    private static let mostSteps = 5

    func latestUndo(of player: String) throws -> Undoable? {
        try store.read { db in
            try db.row("SELECT id, action FROM undo_steps WHERE player = ? ORDER BY id DESC", player) { row in
                Undoable.Action(rawValue: row.text(1)).map { Undoable(step: row.int(0), action: $0) }
            } ?? nil
        }
    }

    func save(_ undo: SavedUndo, of action: Undoable.Action, items: [MediaItem], for player: String) async throws {
        try await offload {
            let texts = try items.map { try JSON.encode(SavedItem($0)) }
            try store.write { db in
                try db.run(
                    "INSERT INTO undo_steps (player, action, contents) VALUES (?, ?, ?)", player, action.rawValue,
                    JSON.encode(undo))
                let step = db.lastInsertedID
                for text in texts { try db.run("INSERT INTO undo_entries VALUES (?, ?)", step, text) }
                try Self.dropSpareStep(of: player, in: db)
            }
        }
    }

    func undo(_ step: Int) async throws -> (undo: SavedUndo, items: [MediaItem])? {
        try await offload {
            let (head, entries) = try store.read { db in
                (
                    try db.row("SELECT contents FROM undo_steps WHERE id = ?", step) { $0.blob(0) },
                    try db.rows("SELECT item FROM undo_entries WHERE step = ? ORDER BY rowid", step) { $0.blob(0) }
                )
            }
            guard let head else { return nil }
            let libraries = libraries()
            let items = try entries.map { try JSON.decode(SavedItem.self, from: $0).item(among: libraries) }
            return (try JSON.decode(from: head), items)
        }
    }

    func removeUndo(_ step: Int) async throws {
        try await offload { try store.write { try Self.removeUndo(step, in: $0) } }
    }

    static func removeUndo(of player: String, in db: Database) throws {
        for step in try steps(of: player, in: db) { try removeUndo(step.id, in: db) }
    }

    /// Trying one station after another must not push the evening's queue out, so steps of one entry go first.
    private static func dropSpareStep(of player: String, in db: Database) throws {
        let steps = try steps(of: player, in: db)
        let small = steps.filter { $0.entries == 1 }
        if steps.count > mostSteps { try removeUndo((small.count > 2 ? small : steps)[0].id, in: db) }
    }

    /// The oldest first.
    private static func steps(of player: String, in db: Database) throws -> [(id: Int, entries: Int)] {
        let count = "SELECT count(*) FROM undo_entries WHERE step = undo_steps.id"
        return try db.rows("SELECT id, (\(count)) FROM undo_steps WHERE player = ? ORDER BY id", player) {
            ($0.int(0), $0.int(1))
        }
    }

    private static func removeUndo(_ step: Int, in db: Database) throws {
        try db.run("DELETE FROM undo_entries WHERE step = ?", step)
        try db.run("DELETE FROM undo_steps WHERE id = ?", step)
    }
}
