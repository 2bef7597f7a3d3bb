import HearthNet
import HearthStore

/// What is saved of one player's queue, so that it outlives the hub.
struct SavedQueue: Sendable {
    /// The part that changes as it plays.
    struct Progress: Codable, Equatable, Sendable {
        var current: Int?
        /// Nil unless the player is on this queue.
        var watch: TrackWatch?
        /// The process that last gave the player a track. With no hub running, it alone may give the next.
        var owner: Int?
        /// Whether the last entry has been played, so that one added now is what comes next.
        var hasRunOut = false
        var slideSeconds = 8.0
        var isGapless = true
    }

    var queue = PlayQueue()
    var items: [Int: MediaItem] = [:]
    var progress = Progress()
}

/// The tables of queues, resume points, stations and streams.
struct PlaybackStore: Sendable {
    private static let schema = Schema(
        area: "playback",
        migrations: [
            "create": """
            CREATE TABLE queues (player TEXT PRIMARY KEY, revision INTEGER NOT NULL, progress BLOB NOT NULL,
                is_playing INTEGER NOT NULL);
            CREATE TABLE queue_orders (player TEXT PRIMARY KEY, contents BLOB NOT NULL);
            CREATE TABLE queue_entries (player TEXT NOT NULL, id INTEGER NOT NULL, item BLOB NOT NULL,
                PRIMARY KEY (player, id));
            CREATE TABLE resume_points (origin TEXT PRIMARY KEY, seconds REAL NOT NULL);
            CREATE TABLE stations (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, url TEXT NOT NULL);
            CREATE TABLE streams (id TEXT PRIMARY KEY, contents BLOB NOT NULL UNIQUE, used INTEGER NOT NULL);
            CREATE INDEX streams_by_use ON streams (used);
            """
        ])

    let store: Store

    init(_ store: Store) throws {
        try store.migrate(Self.schema)
        self.store = store
    }

    /// The players that were on a queue of the hub's when it was last saved.
    func playersInUse() throws -> [String] {
        try store.read { try $0.rows("SELECT player FROM queues WHERE is_playing") { $0.text(0) } }
    }

    /// A player's queue, unless it is still at `revision`. With no hub running, another command may have changed it.
    func load(_ player: String, unlessAt known: Int) throws -> (saved: SavedQueue, revision: Int)? {
        try store.read { db in
            let sql = "SELECT revision, progress FROM queues WHERE player = ? AND revision != ?"
            guard let (revision, progress) = try db.row(sql, player, known, decode: { ($0.int(0), $0.blob(1)) }) else {
                return nil
            }
            let queue: PlayQueue? = try db.row("SELECT contents FROM queue_orders WHERE player = ?", player) {
                try JSON.decode(from: $0.blob(0))
            }
            let saved = SavedQueue(
                queue: queue ?? PlayQueue(), items: try Self.items(of: player, in: db),
                progress: try JSON.decode(from: progress))
            return (saved, revision)
        }
    }

    private static func items(of player: String, in db: Database) throws -> [Int: MediaItem] {
        let rows: [(Int, MediaItem)] = try db.rows("SELECT id, item FROM queue_entries WHERE player = ?", player) {
            ($0.int(0), try JSON.decode(from: $0.blob(1)))
        }
        return Dictionary(rows) { $1 }
    }

    /// Writes what differs from `old` in one transaction, and returns the new revision.
    func save(_ new: SavedQueue, over old: SavedQueue, for player: String) throws -> Int {
        let revision = Int.random(in: 1...Int.max)
        try store.write { db in
            if new.queue != old.queue {
                try db.run("REPLACE INTO queue_orders VALUES (?, ?)", player, JSON.encode(new.queue))
                for id in old.items.keys where new.items[id] == nil {
                    try db.run("DELETE FROM queue_entries WHERE player = ? AND id = ?", player, id)
                }
                for (id, item) in new.items where old.items[id] == nil {
                    try db.run("REPLACE INTO queue_entries VALUES (?, ?, ?)", player, id, JSON.encode(item))
                }
            }
            let isPlaying = new.progress.watch?.isResting == false
            try db.run(
                "REPLACE INTO queues VALUES (?, ?, ?, ?)", player, revision, JSON.encode(new.progress), isPlaying)
        }
        return revision
    }

    /// Removes a player's queue, and returns what was in it.
    func removeQueue(of player: String) throws -> [MediaItem] {
        try store.write { db in
            let items = Array(try Self.items(of: player, in: db).values)
            for table in ["queues", "queue_orders", "queue_entries"] {
                try db.run("DELETE FROM \(table) WHERE player = ?", player)
            }
            return items
        }
    }

    /// Where a video was left; 0 for anything else.
    func resumePoint(of item: MediaItem) throws -> Double {
        guard item.track.kind == .video else { return 0 }
        return try store.read {
            try $0.row("SELECT seconds FROM resume_points WHERE origin = ?", item.origin) { $0.double(0) }
        } ?? 0
    }

    /// Remembers a video's position. The first seconds change nothing, since a player may show them while it winds,
    /// and the closing credits count as the end.
    func noteProgress(of item: MediaItem, at seconds: Double, duration: Double?) throws {
        guard item.track.kind == .video, let duration, seconds >= 10 else { return }
        _ = try store.write { db in
            duration - seconds <= max(10, duration * 0.04)
                ? try db.run("DELETE FROM resume_points WHERE origin = ?", item.origin)
                : try db.run("REPLACE INTO resume_points VALUES (?, ?)", item.origin, seconds)
        }
    }
}
