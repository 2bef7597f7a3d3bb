import HearthBase
import HearthStore

/// Keeps albums, people, genres, months and folders in step with the files that one transaction changes.
struct CollectionWriter {
    /// What `finish` must look at again.
    var clusters: Set<Int> = []
    var albums: Set<Int> = []
    var folders: Set<Int> = []
    var mayBeEmpty: Set<Int> = []

    private let database: Database
    private var written: Set<Int> = []
    /// Neighbouring tracks nearly always share this.
    private var lastHome = (folder: "", id: 0)

    init(_ database: Database) { self.database = database }

    /// The id of a person, genre or month, which is added if it is new.
    mutating func named(_ kind: ObjectKind, _ title: String?) throws -> Int? {
        guard let title else { return nil }
        let key = title.folded
        let id = StableID.collection(kind, key: key)
        guard written.insert(id).inserted else { return id }
        try database.run(
            """
            INSERT INTO collection (id, kind, title, key, sortName) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET title = excluded.title WHERE title <> excluded.title
            """, id, kind, title, key, String(key.trimmingPrefix("the ")).naturalSortKey)
        return id
    }

    /// Where a track belongs. Without an album artist, its album and owner are settled by `finish`.
    mutating func place(album title: String, by artist: String?, in folder: String) throws -> (
        cluster: Int, album: Int?, owner: Int?
    ) {
        if lastHome.folder != folder {
            let disc = DiscLabel(ending: folder.fileName)
            let home = disc.map {
                $0.rest.isEmpty ? folder.parentFolder : folder.parentFolder.appending(component: $0.rest)
            }
            lastHome = (folder, StableID.folder(at: home ?? folder))
        }
        let key = title.folded
        let cluster = StableID.collection(.album, key: key, owner: lastHome.id)
        clusters.insert(cluster)
        guard let owner = try named(.person, artist) else { return (cluster, nil, nil) }
        let album = StableID.collection(.album, key: key, owner: owner)
        albums.insert(album)
        return (cluster, album, owner)
    }

    mutating func add(_ folder: IndexChanges.Folder) throws {
        let id = StableID.folder(at: folder.path)
        try add(
            .folder, id: id, title: folder.path.fileName, path: folder.path, isRoot: folder.isRoot, art: folder.cover)
        folders.insert(id)
        // A folder that was shared by itself brings its files to a parent that is shared later.
        if !folder.isRoot { folders.insert(StableID.folder(at: folder.path.parentFolder)) }
    }

    func addPlaylist(_ file: FileRecord) throws {
        try add(.playlist, id: file.id, title: file.name.fileStem, path: file.path, isRoot: false, art: nil)
    }

    /// Returns the ids of the folders that were removed.
    mutating func removeFolders(under path: String) throws -> [Int] {
        folders.insert(StableID.folder(at: path.parentFolder))
        return try database.select("DELETE FROM collection WHERE \(SQL.pathIsUnder(path)) RETURNING id") { $0.int(0) }
    }

    /// Returns the ids of the collections that were touched.
    mutating func finish() throws -> Set<Int> {
        for cluster in clusters { try settleOwners(in: cluster) }
        for album in albums { try summarize(album: album) }
        for id in mayBeEmpty { try database.run(Self.removalIfEmpty, id) }
        let touched = written.union(albums).union(folders).union(mayBeEmpty)
        // A folder with nothing to play in or below it is hidden, which may in turn empty or fill the one above.
        while let folder = folders.popFirst() {
            if let parent = try database.row(Self.emptinessUpdate, folder, decode: { $0.int(0) }) {
                folders.insert(parent)
            }
        }
        return touched
    }

    private func add(_ kind: ObjectKind, id: Int, title: String, path: String, isRoot: Bool, art: Int?) throws {
        try database.run(
            """
            INSERT INTO collection (id, kind, title, key, sortName, isEmpty, parent, path, art)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET parent = excluded.parent, art = excluded.art
            """, id, kind, title.isEmpty ? path : title, title.folded, title.naturalSortKey, kind == .folder,
            isRoot ? 0 : StableID.folder(at: path.parentFolder), path, art)
    }

    private mutating func settleOwners(in cluster: Int) throws {
        guard try database.row("SELECT 1 FROM file WHERE cluster = ? AND infersOwner", cluster, decode: { _ in }) != nil
        else { return }
        let rows = try database.rows(
            """
            SELECT artist, iif(infersOwner, NULL, albumArtist), isCompilation, disc, track, id, album, albumID, ownerID
            FROM file WHERE cluster = ?
            """, cluster
        ) { row in
            let track = AlbumOwner.Track(
                artist: row.optionalText(0), albumArtist: row.optionalText(1), isCompilation: row.bool(2),
                disc: row.optionalInt(3), number: row.optionalInt(4))
            return (
                track: track, id: row.int(5), title: row.text(6), album: row.optionalInt(7), owner: row.optionalInt(8)
            )
        }
        for (row, name) in zip(rows, AlbumOwner.infer(rows.map(\.track))) where row.track.albumArtist == nil {
            let owner = try named(.person, name)
            // With no artist to go by, only the folder tells two albums called "Greatest Hits" apart.
            let isAnonymous =
                name == nil || name == AlbumOwner.various && !rows.contains { $0.track.albumArtist == name }
            let album = isAnonymous ? cluster : StableID.collection(.album, key: row.title.folded, owner: owner ?? 0)
            guard album != row.album || owner != row.owner else { continue }
            try database.run(
                "UPDATE file SET albumID = ?, ownerID = ?, albumArtist = ? WHERE id = ?", album, owner, name, row.id)
            albums.formUnion([album, row.album ?? album])
            if let former = row.owner { mayBeEmpty.insert(former) }
        }
    }

    private func summarize(album id: Int) throws {
        guard
            let title = try database.row(
                "SELECT min(album) FROM file WHERE albumID = ?", id, decode: { $0.optionalText(0) }),
            let title
        else {
            try database.run("DELETE FROM collection WHERE id = ?", id)
            return
        }
        try database.run(
            """
            INSERT OR REPLACE INTO collection (id, kind, title, key, sortName, artistID, genreID, artist, genre, date, art)
            SELECT ?1, \(ObjectKind.album), ?2, ?3, ?4, min(ownerID),
                iif(count(genreID) = count(*) AND min(genreID) = max(genreID), min(genreID), NULL),
                min(albumArtist), iif(min(genreID) = max(genreID), min(genre), NULL), max(date),
                min(iif(hasPicture, id, cover))
            FROM file WHERE albumID = ?1
            """, id, title, title.folded, title.naturalSortKey)
    }

    private static let removalIfEmpty = """
        DELETE FROM collection WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM collection WHERE artistID = ?1)
        AND NOT EXISTS (
            SELECT 1 FROM file WHERE id = ?1 AND kind = \(ObjectKind.playlist)
                OR albumID = ?1 OR artistID = ?1 OR genreID = ?1 OR composerID = ?1 OR conductorID = ?1)
        """

    private static let emptinessUpdate = """
        UPDATE collection SET isEmpty = NOT isEmpty WHERE id = ?1 AND isEmpty = (
            EXISTS (SELECT 1 FROM file WHERE folder = ?1 AND kind <= \(ObjectKind.photo))
            OR EXISTS (SELECT 1 FROM collection WHERE parent = ?1 AND NOT isEmpty))
        RETURNING parent
        """
}
