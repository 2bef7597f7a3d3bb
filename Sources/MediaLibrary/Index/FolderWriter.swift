import HearthBase
import HearthStore

/// Keeps folders and playlist files in step with what one transaction changes.
struct FolderWriter {
    /// What `finish` must look at again.
    var folders: Set<Int> = []

    private let database: Database

    init(_ database: Database) { self.database = database }

    mutating func add(_ folder: IndexChanges.Folder) throws {
        let id = StableID.folder(at: folder.path)
        try add(
            .folder, id: id, title: folder.path.fileName, path: folder.path, isRoot: folder.isRoot, art: folder.cover,
            passedOver: folder.passedOver)
        folders.insert(id)
        // A folder that was shared by itself brings its files to a parent that is shared later.
        if !folder.isRoot { folders.insert(StableID.folder(at: folder.path.parentFolder)) }
    }

    func addPlaylist(_ file: FileRecord) throws {
        try add(
            .playlist, id: file.id, title: file.name.fileStem, path: file.path, isRoot: false, art: nil, passedOver: nil
        )
    }

    /// Returns the ids of the folders that were removed.
    mutating func removeFolders(under path: String) throws -> [Int] {
        folders.insert(StableID.folder(at: path.parentFolder))
        return try database.select("DELETE FROM collection WHERE \(SQL.pathIsUnder(path)) RETURNING id") { $0.int(0) }
    }

    /// A folder with nothing to play in or below it is hidden, which may in turn empty or fill the one above.
    func finish() throws {
        var waiting = Array(folders)
        while let folder = waiting.popLast() {
            guard try database.run(Self.emptinessUpdate, folder) > 0 else { continue }
            waiting += try database.rows("SELECT parent FROM collection WHERE id = ?", folder) { $0.int(0) }
        }
    }

    private func add(
        _ kind: ObjectKind, id: Int, title: String, path: String, isRoot: Bool, art: Int?, passedOver: String?
    ) throws {
        try database.run(
            """
            INSERT INTO collection (id, kind, title, key, sortName, isEmpty, parent, path, art, passedOver)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET parent = excluded.parent, art = excluded.art, passedOver = excluded.passedOver
            """, id, kind, title.isEmpty ? path : title, title.folded, title.naturalSortKey, kind == .folder,
            isRoot ? 0 : StableID.folder(at: path.parentFolder), path, art, passedOver)
    }

    private static let emptinessUpdate = """
        UPDATE collection SET isEmpty = NOT isEmpty WHERE id = ?1 AND isEmpty = (
            EXISTS (SELECT 1 FROM file WHERE folder = ?1 AND kind <= \(ObjectKind.photo))
            OR EXISTS (SELECT 1 FROM collection WHERE parent = ?1 AND NOT isEmpty))
        """
}
