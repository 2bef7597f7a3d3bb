import HearthStore

/// What the library remembers besides playlists: the shared folders, and where TVs left off in videos.
package struct LibrarySettings: Sendable {
    private static let schema = Schema(
        area: "library",
        migrations: [
            "create": """
            CREATE TABLE shared_folder (path TEXT PRIMARY KEY);
            CREATE TABLE bookmark (file INTEGER PRIMARY KEY, seconds INTEGER NOT NULL);
            """
        ])

    private let store: Store

    init(store: Store) throws {
        try store.migrate(Self.schema)
        self.store = store
    }

    /// Real paths, in the order in which they were added.
    package func folders() throws -> [String] {
        try store.read { try $0.rows("SELECT path FROM shared_folder ORDER BY rowid") { $0.text(0) } }
    }

    /// Where a TV left off in a file, in seconds.
    package func bookmark(in file: Int) throws -> Int? {
        try store.read { try $0.row("SELECT seconds FROM bookmark WHERE file = ?", file) { $0.int(0) } }
    }

    package func setBookmark(in file: Int, seconds: Int) throws {
        try store.write { try $0.run("INSERT OR REPLACE INTO bookmark VALUES (?, ?)", file, seconds) }
    }

    func add(folder path: String) throws {
        try store.write { try $0.run("INSERT OR IGNORE INTO shared_folder VALUES (?)", path) }
    }

    /// False if it was not shared.
    func remove(folder path: String) throws -> Bool {
        try store.write { try $0.run("DELETE FROM shared_folder WHERE path = ?", path) > 0 }
    }
}
