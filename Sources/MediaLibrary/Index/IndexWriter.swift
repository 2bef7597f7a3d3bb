import Glibc
import HearthBase
import HearthStore
import MediaModel
import MediaReading

/// Writes a scan's findings to the index, within one transaction.
struct IndexWriter {
    private let database: Database
    private var rows: FileRows
    private var names: NameWriter
    private var albums: AlbumWriter
    private var videos: VideoWriter
    private var folders: FolderWriter
    /// The collections that have lost a file.
    private var mayBeUnused: Set<Int> = []
    private var lastFolder = (path: "", id: 0)

    init(_ database: Database) {
        self.database = database
        rows = FileRows(database)
        names = NameWriter(database)
        albums = AlbumWriter(database)
        videos = VideoWriter(database)
        folders = FolderWriter(database)
    }

    mutating func apply(_ changes: IndexChanges) throws {
        for path in changes.removedFolders {
            for folder in try folders.removeFolders(under: path) { try remove(where: "folder = ?1", folder) }
        }
        for id in changes.removedFiles { try remove(where: Self.fileOrItsPart, id) }
        for folder in changes.folders { try add(folder) }
        for file in changes.files where file.isKnown { try remove(where: Self.fileOrItsPart, file.id) }
        for file in changes.files { try insert(file) }
        try rows.flush()
        for (id, beside) in changes.neighbours {
            let update =
                "UPDATE file SET cover = ?2, subtitles = ?3 WHERE \(Self.fileOrItsPart) \(Self.returningCollections)"
            try database.forEach(update, [id.sqlValue, beside.cover.sqlValue, beside.subtitles.sqlValue]) { note($0) }
        }
    }

    /// Stores what the probe found, unless the file has changed meanwhile.
    mutating func applyProbe(of file: FileRecord) throws {
        let details = file.details
        let query = "SELECT label, isNamed FROM file WHERE id = ? AND stamp = ?"
        guard
            let known = try database.row(
                query, file.id, file.stamp, decode: { (label: $0.text(0), isNamed: $0.bool(1)) })
        else { return }
        guard file.kind == .video else { return try apply(IndexChanges(files: [file])) }
        let label = known.isNamed ? known.label : details.title ?? known.label
        try database.run(
            """
            UPDATE file SET needsProbe = 0, milliseconds = ?, bitsPerSecond = ?, sampleRate = ?, channels = ?, width = ?,
                height = ?, subtitleStreams = ?, label = ?
            WHERE id = ?
            """, details.milliseconds, details.bitsPerSecond, details.sampleRate, details.channels, details.width,
            details.height, LibrarySubtitle.indexText(of: details.subtitleStreams), label.nonEmpty, file.id)
        videos.labels.formUnion([known.label, label])
        folders.folders.insert(StableID.folder(at: file.folder))
    }

    /// Does a part of `finish` early.
    mutating func settleAlbums() throws { try albums.settle(names: &names) }

    /// Brings the collections up to date, and returns the ids of those whose contents may have changed.
    mutating func finish() throws -> Set<Int> {
        try settleAlbums()
        let retitled = try videos.finish()
        let named = try names.finish(removingUnused: mayBeUnused.union(albums.formerOwners))
        try folders.finish()
        return named.union(albums.settled).union(videos.written).union(retitled).union(folders.folders)
    }

    private static let fileOrItsPart = "(id = ?1 OR source = ?1)"
    private static let returningCollections =
        "RETURNING id, kind, folder, cluster, albumID, artistID, ownerID, genreID, composerID, conductorID, label"

    private mutating func remove(where condition: String, _ value: Int) throws {
        try database.forEach("DELETE FROM file WHERE \(condition) \(Self.returningCollections)", [value.sqlValue]) {
            note($0)
        }
    }

    private mutating func note(_ row: Row) {
        if row.int(1) == ObjectKind.playlist.rawValue { mayBeUnused.insert(row.int(0)) }
        folders.folders.insert(row.int(2))
        if let cluster = row.optionalInt(3) {
            albums.clusters.insert(cluster)
            if let album = row.optionalInt(4) { albums.albums.insert(album) }
        }
        for column in Int32(4)...9 { if let id = row.optionalInt(column) { mayBeUnused.insert(id) } }
        if let label = row.optionalText(10) { videos.labels.insert(label) }
    }

    private mutating func add(_ folder: IndexChanges.Folder) throws {
        let query = "SELECT art FROM collection WHERE id = ?"
        let former =
            folder.isKnown ? try database.row(query, StableID.folder(at: folder.path)) { $0.optionalInt(0) } : nil
        try folders.add(folder)
        guard let former, former != folder.cover else { return }
        // Its cover may be that of an album whose discs lie below it.
        let below = """
            SELECT DISTINCT albumID FROM collection JOIN file ON folder = collection.id
            WHERE parent IN (SELECT ?1 UNION ALL SELECT id FROM collection WHERE parent = ?1) AND cluster NOTNULL AND albumID NOTNULL
            """
        albums.albums.formUnion(try database.rows(below, StableID.folder(at: folder.path)) { $0.int(0) })
    }

    private mutating func insert(_ file: FileRecord) throws {
        if lastFolder.path != file.folder {
            lastFolder = (file.folder, StableID.folder(at: file.folder))
            folders.folders.insert(lastFolder.id)
        }
        var row = FileRow(file)
        switch file.kind {
        case .audio:
            let parts = Self.parts(of: file, in: lastFolder.id)
            for var part in parts {
                try place(&part, of: file)
                try rows.insert(part, from: file, folder: lastFolder.id)
            }
            if parts.isEmpty { try place(&row, of: file) } else { row.kind = .spare }
        case .video: try identify(&row, as: file.video ?? VideoIdentity(), named: file.name.fileStem)
        case .photo:
            row.details.date = row.details.date ?? Self.localTime(file.modified)
            row.album = try names.named(.month, row.details.date.map { String($0.prefix(7)) })
        case .playlist: try folders.addPlaylist(file)
        default: break
        }
        try rows.insert(row, from: file, folder: lastFolder.id)
    }

    private static func parts(of file: FileRecord, in folder: Int) -> [FileRow] {
        guard !file.details.parts.isEmpty else { return [] }
        return file.details.tracks(ofFileNamed: file.name.fileStem).map { number, excerpt, details in
            var row = FileRow(file)
            row.name = file.name.appending(part: number)
            row.id = StableID.file(named: row.name, in: folder)
            row.details = details
            row.size = excerpt.size
            row.fileExtension = Excerpt.fileExtension
            row.source = (file.id, excerpt)
            return row
        }
    }

    /// Puts a track on its album, and under its people and genres.
    private mutating func place(_ row: inout FileRow, of file: FileRecord) throws {
        let folder = file.folder
        if !file.isKnown { albums.newcomers.insert(row.id) }
        if row.details.isSpoken {
            row.kind = .spoken
            // An M4B is a whole book, and other files are the chapters of their folder.
            let home = DiscLabel.home(of: folder).fileName
            let isWhole = row.fileExtension == "m4b" || MusicFolder.isWordForBooks(home)
            row.details.album =
                row.details.album ?? (isWhole ? row.details.title ?? row.name.fileStem : home)
        }
        let tags = row.details
        row.artist = try names.credit(.artist, in: tags)
        row.genre = try names.credit(.genre, in: tags)
        row.composer = try names.credit(.composer, in: tags)
        row.conductor = try names.credit(.conductor, in: tags)
        if let title = tags.album {
            row.owner = try names.credit(.albumArtist, in: tags)
            (row.cluster, row.album) = albums.place(album: title, of: row.owner, in: folder)
        }
        try names.noteSortNames(in: tags)
    }

    private mutating func identify(_ row: inout FileRow, as video: VideoIdentity, named stem: String) throws {
        row.details.title = video.title
        row.details.date = video.date
        row.details.credit(video.genres, as: .genre)
        videos.labels.insert(video.title ?? stem)
        guard let episode = video.episode else { return }
        row.album = try videos.season(of: episode)
        row.details.album = episode.seriesTitle
        row.details.disc = episode.season
        row.details.track = episode.number
    }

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

extension Index {
    /// Returns the ids of the collections whose contents may have changed.
    func update(_ body: (inout IndexWriter) throws -> Void) throws -> Set<Int> {
        try write { database in
            var writer = IndexWriter(database)
            try body(&writer)
            return try writer.finish()
        }
    }

    func apply(_ changes: IndexChanges) throws -> Set<Int> { try update { try $0.apply(changes) } }
}
