import HearthBase
import HearthStore
import MediaModel
import MediaReading

/// What the library remembers besides playlists: the shared folders, and where videos were left.
package struct LibrarySettings: Sendable {
    static let schema = Schema(
        component: "library",
        migrations: [
            "create": """
            CREATE TABLE shared_folder (path TEXT PRIMARY KEY);
            CREATE TABLE bookmark (file INTEGER PRIMARY KEY, seconds INTEGER NOT NULL);
            """,
            "resume points by reference": """
            CREATE TABLE resume_point (media TEXT PRIMARY KEY, seconds REAL NOT NULL);
            INSERT INTO resume_point SELECT printf('file:%x', file), seconds FROM bookmark;
            DROP TABLE bookmark;
            """,
            "tag encodings": "ALTER TABLE shared_folder ADD COLUMN tag_encoding TEXT",
            "roots": "CREATE TABLE folder_root (path TEXT PRIMARY KEY)",
        ])

    private let store: Store
    private let resumePoints: ResumePoints

    package init(store: Store) throws {
        self.store = store
        resumePoints = try ResumePoints(store: store)
    }

    package var roots: FolderRoots { FolderRoots(store: store) }

    /// Real paths, in the order in which they were added.
    package func folders() throws -> [String] {
        try store.read { try $0.rows("SELECT path FROM shared_folder ORDER BY rowid") { $0.text(0) } }
    }

    package func tagEncodings() throws -> TagEncodings {
        let query = "SELECT path, tag_encoding FROM shared_folder WHERE tag_encoding IS NOT NULL"
        return TagEncodings(Dictionary(try store.read { try $0.rows(query) { ($0.text(0), $0.text(1)) } }) { $1 })
    }

    /// Where a file was left, in seconds. A TV that browses the library shares this with the hub's own queues.
    package func bookmark(in file: Int) throws -> Int? {
        try resumePoints.seconds(in: MediaRef(.sharedFile(id: file), namedBy: .network)).map { Int(clamping: $0) }
    }

    package func setBookmark(in file: Int, seconds: Int) throws {
        try resumePoints.set(Double(seconds), in: MediaRef(.sharedFile(id: file), namedBy: .network))
    }

    /// - Parameter tagEncoding: Without one, a folder that is shared already keeps its own.
    func add(folders paths: [String], tagEncoding: String?) throws {
        let insertion = """
            INSERT INTO shared_folder VALUES (?, ?)
            ON CONFLICT DO UPDATE SET tag_encoding = coalesce(excluded.tag_encoding, tag_encoding)
            """
        try store.write { database in
            for path in paths { try database.run(insertion, path, tagEncoding) }
        }
    }

    /// False if it was not shared.
    func remove(folder path: String) throws -> Bool {
        try store.write { try $0.run("DELETE FROM shared_folder WHERE path = ?", path) > 0 }
    }
}
