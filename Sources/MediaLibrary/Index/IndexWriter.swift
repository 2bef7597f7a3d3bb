import Glibc
import HearthBase
import HearthStore
import MediaModel

/// Writes a scan's findings to the `file` table, within one transaction.
struct IndexWriter {
    private let database: Database
    private var collections: CollectionWriter

    init(_ database: Database) {
        self.database = database
        collections = CollectionWriter(database)
    }

    /// Returns the ids of the collections whose contents may have changed.
    mutating func apply(_ changes: IndexChanges) throws -> Set<Int> {
        for path in changes.removedFolders {
            for folder in try collections.removeFolders(under: path) { try remove(where: "folder = ?", folder) }
        }
        for id in changes.removedFiles { try remove(where: "id = ?", id) }
        for folder in changes.folders { try collections.add(folder) }
        for file in changes.files {
            if file.isKnown { try remove(where: "id = ?", file.id) }
            try insert(file)
        }
        for (id, beside) in changes.neighbours {
            let update = "UPDATE file SET cover = ?, subtitles = ? WHERE id = ? \(Self.returningCollections)"
            try database.forEach(update, [beside.cover.sqlValue, beside.subtitles.sqlValue, id.sqlValue]) { note($0) }
        }
        return try collections.finish()
    }

    /// Stores what the probe found, unless the file has changed meanwhile.
    mutating func applyProbe(of file: FileRecord) throws -> Set<Int> {
        let details = file.details
        guard
            try database.row("SELECT 1 FROM file WHERE id = ? AND stamp = ?", file.id, file.stamp, decode: { _ in })
                != nil
        else { return [] }
        if file.kind == .skipped { return try apply(IndexChanges(files: [file])) }
        try database.run(
            """
            UPDATE file SET needsProbe = 0, milliseconds = ?, bitsPerSecond = ?, sampleRate = ?, channels = ?, width = ?,
                height = ?, subtitleStreams = ?, title = coalesce(?, title), key = coalesce(?, key), sortName = coalesce(?, sortName)
            WHERE id = ?
            """, details.milliseconds, details.bitsPerSecond, details.sampleRate, details.channels, details.width,
            details.height, LibrarySubtitle.indexText(of: details.subtitleStreams), details.title,
            details.title?.folded, details.title?.naturalSortKey, file.id)
        return [StableID.folder(at: file.folder)]
    }

    private static let returningCollections =
        "RETURNING id, kind, folder, cluster, albumID, artistID, ownerID, genreID, composerID, conductorID"

    private mutating func remove(where condition: String, _ value: Int) throws {
        try database.forEach("DELETE FROM file WHERE \(condition) \(Self.returningCollections)", [value.sqlValue]) {
            note($0)
        }
    }

    private mutating func note(_ row: Row) {
        if row.int(1) == ObjectKind.playlist.rawValue { collections.mayBeEmpty.insert(row.int(0)) }
        collections.folders.insert(row.int(2))
        if let cluster = row.optionalInt(3) { collections.clusters.insert(cluster) }
        if let album = row.optionalInt(4), row.int(1) == ObjectKind.audio.rawValue { collections.albums.insert(album) }
        for column in Int32(4)...9 { if let id = row.optionalInt(column) { collections.mayBeEmpty.insert(id) } }
    }

    private mutating func insert(_ file: FileRecord) throws {
        var tags = file.details
        let folder = StableID.folder(at: file.folder)
        let stem = file.name.fileStem
        let title = tags.title ?? stem
        var cluster: Int?
        var album: Int?
        var owner: Int?
        collections.folders.insert(folder)
        if file.kind == .audio, let title = tags.album {
            let place = try collections.place(album: title, by: tags.albumArtist, in: file.folder)
            cluster = place.cluster
            album = place.album
            owner = place.owner
        } else if file.kind == .photo {
            tags.date = tags.date ?? Self.localTime(file.modified)
            album = try collections.named(.month, tags.date.map { String($0.prefix(7)) })
        } else if file.kind == .playlist {
            try collections.addPlaylist(file)
        }
        let needsProbe = file.kind.isPlayable && MediaType(path: file.name).map(StreamProbe.isNeeded) == true
        let values: [SQLValue] = try [
            file.id.sqlValue, folder.sqlValue, file.kind.sqlValue, file.name.sqlValue, file.stamp.sqlValue,
            file.added.sqlValue, file.problem.sqlValue, needsProbe.sqlValue, title.folded.sqlValue,
            stem.naturalSortKey.sqlValue, (owner == nil).sqlValue, tags.isCompilation.sqlValue, cluster.sqlValue,
            collections.named(.person, tags.artist).sqlValue, owner.sqlValue, album.sqlValue,
            collections.named(.genre, tags.genre).sqlValue, collections.named(.person, tags.composer).sqlValue,
            collections.named(.person, tags.conductor).sqlValue, file.name.fileExtension.sqlValue, file.size.sqlValue,
            tags.hasPicture.sqlValue, file.beside.cover.sqlValue, file.beside.subtitles.sqlValue, title.sqlValue,
            tags.artist.sqlValue, tags.album.sqlValue, tags.albumArtist.sqlValue, tags.genre.sqlValue,
            tags.composer.sqlValue, tags.conductor.sqlValue, tags.date.sqlValue, tags.track.sqlValue,
            tags.disc.sqlValue,
            tags.milliseconds.sqlValue, tags.bitsPerSecond.sqlValue, tags.sampleRate.sqlValue, tags.channels.sqlValue,
            tags.bitsPerSample.sqlValue, tags.width.sqlValue, tags.height.sqlValue,
        ]
        try database.forEach(Self.insertion, values) { _ in }
    }

    /// With IGNORE a statement cannot fail halfway, so SQLite keeps no journal for it.
    private static let insertion = "INSERT OR IGNORE INTO file VALUES (?\(String(repeating: ", ?", count: 40)), NULL)"

    private static func localTime(_ seconds: Int) -> String {
        var time = min(max(seconds, 0), 1 << 37)
        var fields = tm()
        localtime_r(&time, &fields)
        return String(unsafeUninitializedCapacity: 32) { buffer in
            buffer.withMemoryRebound(to: CChar.self) { text in
                text.baseAddress.map { strftime($0, text.count, "%Y-%m-%dT%H:%M:%S", &fields) } ?? 0
            }
        }
    }
}
