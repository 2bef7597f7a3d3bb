import HearthBase
import HearthStore
import MediaReading

/// The playlists that people make. They hold paths, not ids from the index, so an unmounted disk loses nothing.
///
/// Positions count from 0. Ids of playlists and entries are never used again.
package final class SavedPlaylists: Sendable {
    package static let mostPlaylists = 1_000
    private static let longestText = 1_000

    private static let schema = Schema(
        component: "playlists",
        migrations: [
            "create": """
            CREATE TABLE playlist (
                id INTEGER PRIMARY KEY AUTOINCREMENT, position INTEGER NOT NULL, name TEXT NOT NULL,
                summary TEXT NOT NULL DEFAULT '', image INTEGER NOT NULL DEFAULT 0, version INTEGER NOT NULL DEFAULT 1,
                count INTEGER NOT NULL DEFAULT 0);
            CREATE TABLE playlist_entry (
                id INTEGER PRIMARY KEY AUTOINCREMENT, playlist INTEGER NOT NULL REFERENCES playlist ON DELETE CASCADE,
                position INTEGER NOT NULL, location TEXT NOT NULL, title TEXT NOT NULL, artist TEXT, album TEXT,
                duration REAL, mimeType TEXT, artwork TEXT, metadata TEXT);
            CREATE INDEX playlist_entry_by_position ON playlist_entry (playlist, position);
            """
        ])

    private let store: Store
    private let changed: @Sendable (Int) -> Void

    /// - Parameter changed: Hears the id of each playlist that was made, edited or deleted.
    init(store: Store, changed: @escaping @Sendable (Int) -> Void) throws {
        try store.migrate(Self.schema)
        self.store = store
        self.changed = changed
    }

    package func all() throws -> [Playlist] { try store.read { try Self.playlists(where: .always, in: $0) } }

    package func find(_ id: Int) throws -> Playlist? {
        try store.read { try Self.playlists(where: "id = \(id)", in: $0).first }
    }

    /// Like `find`, but throws if there is none.
    package func playlist(_ id: Int) throws -> Playlist { try store.read { try Self.playlist(id, in: $0) } }

    package func entries(of id: Int, from start: Int = 0, count: Int = .max) throws -> [Entry] {
        try store.read { database in
            _ = try Self.playlist(id, in: database)
            let query =
                "SELECT id, \(PlaylistItem.columns) FROM playlist_entry WHERE playlist = ? AND position >= ? ORDER BY position LIMIT ?"
            return try database.rows(query, id, start, count) { Entry(id: $0.int(0), item: PlaylistItem(row: $0)) }
        }
    }

    /// An entry by its own id, and the playlist that has it.
    package func item(_ entry: Int) throws -> (playlist: Int, item: PlaylistItem)? {
        try store.read { database in
            try database.row("SELECT playlist, \(PlaylistItem.columns) FROM playlist_entry WHERE id = ?", entry) {
                ($0.int(0), PlaylistItem(row: $0))
            }
        }
    }

    /// Makes a playlist, at the end unless `position` is given, and returns its id.
    @discardableResult
    package func create(
        _ name: String, summary: String = "", image: Int = 0, items: [PlaylistItem] = [], at position: Int? = nil
    ) throws -> Int {
        let id = try store.write { database in
            let count = try Self.playlists(where: .always, in: database).count
            guard count < Self.mostPlaylists else {
                throw Failure(.limit, "There may be at most \(Self.mostPlaylists) playlists.")
            }
            try database.run(
                "INSERT INTO playlist (position, name, summary, image) VALUES (?, ?, ?, ?)", count, Self.checked(name),
                Self.checked(summary), image)
            let id = database.lastInsertedID
            try Ordering.playlists.move(from: count, to: min(position ?? count, count), in: database)
            _ = try Self.insert(items, into: Self.playlist(id, in: database), at: 0, in: database)
            return id
        }
        changed(id)
        return id
    }

    package func delete(_ id: Int) throws {
        try edit(id) { database, _ in
            try database.run("DELETE FROM playlist WHERE id = ?", id)
            try Ordering.playlists.closeGaps(in: database)
        }
    }

    /// Changes its name, summary or image.
    package func update(_ id: Int, _ change: (inout Playlist) -> Void) throws {
        try edit(id) { database, playlist in
            var playlist = playlist
            change(&playlist)
            try database.run(
                "UPDATE playlist SET name = ?, summary = ?, image = ? WHERE id = ?", Self.checked(playlist.name),
                Self.checked(playlist.summary), playlist.image, id)
        }
    }

    /// Moves a playlist among the others.
    package func move(_ id: Int, to position: Int) throws {
        try edit(id) { database, _ in
            let ids = try Self.playlists(where: .always, in: database).map(\.id)
            try Ordering.playlists.move(
                from: ids.firstIndex(of: id) ?? 0, to: min(position, ids.count - 1), in: database)
        }
    }

    /// Adds items and returns their entries' ids.
    @discardableResult
    package func insert(_ items: [PlaylistItem], into id: Int, at place: Place = .end) throws -> [Int] {
        try edit(id) { try Self.insert(items, into: $1, at: $1.position(of: place, in: $0), in: $0) }
    }

    /// Puts `items` in the place of all that it held.
    package func replaceItems(of id: Int, with items: [PlaylistItem]) throws {
        try edit(id) { database, _ in
            try database.run("DELETE FROM playlist_entry WHERE playlist = ?", id)
            try database.run("UPDATE playlist SET count = 0 WHERE id = ?", id)
            _ = try Self.insert(items, into: Self.playlist(id, in: database), at: 0, in: database)
        }
    }

    package func removeItems(of id: Int, at places: [Place]) throws {
        try edit(id) { database, playlist in
            let positions = Set(try places.map { try playlist.position(of: $0, in: database) })
            for position in positions {
                try playlist.check(position)
                try database.run("DELETE FROM playlist_entry WHERE playlist = ? AND position = ?", id, position)
            }
            try database.run("UPDATE playlist SET count = count - ? WHERE id = ?", positions.count, id)
            try Ordering.entries(of: id).closeGaps(in: database)
        }
    }

    package func moveItem(of id: Int, from source: Int, to target: Int) throws {
        try edit(id) { database, playlist in
            for position in [source, target] { try playlist.check(position) }
            try Ordering.entries(of: id).move(from: source, to: target, in: database)
        }
    }

    private func edit<Value: Sendable>(_ id: Int, _ body: (Database, Playlist) throws -> Value) throws -> Value {
        let result = try store.write { database in
            try database.run("UPDATE playlist SET version = version + 1 WHERE id = ?", id)
            return try body(database, Self.playlist(id, in: database))
        }
        changed(id)
        return result
    }

    private static func insert(_ items: [PlaylistItem], into playlist: Playlist, at start: Int, in database: Database)
        throws -> [Int]
    {
        if start != playlist.count { try playlist.check(start) }
        try Limits.checkPlaylist(count: playlist.count + items.count)
        try Ordering.entries(of: playlist.id).makeRoom(for: items.count, at: start, in: database)
        try database.run("UPDATE playlist SET count = count + ? WHERE id = ?", items.count, playlist.id)
        let insertion =
            "INSERT INTO playlist_entry (playlist, position, \(PlaylistItem.columns)) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        return try zip(start..., items).map { position, item in
            try database.run(
                insertion, playlist.id, position, item.location, item.title, item.artist, item.album, item.duration,
                item.mimeType, item.artwork, item.metadata)
            return database.lastInsertedID
        }
    }

    private static func playlist(_ id: Int, in database: Database) throws -> Playlist {
        guard let found = try playlists(where: "id = \(id)", in: database).first else {
            throw Failure(.notFound, "There is no such playlist.", hint: "`hearthcast playlist` lists them.")
        }
        return found
    }

    private static func playlists(where condition: SQL, in database: Database) throws -> [Playlist] {
        try database.select(
            "SELECT id, name, summary, image, version, count FROM playlist WHERE \(condition) ORDER BY position"
        ) {
            Playlist(
                id: $0.int(0), name: $0.text(1), summary: $0.text(2), image: $0.int(3), version: $0.int(4),
                count: $0.int(5))
        }
    }

    private static func checked(_ text: String) throws -> String {
        guard text.utf8.count > longestText else { return text }
        throw Failure(.limit, "A playlist's name and description may each have at most \(longestText) bytes.")
    }
}
