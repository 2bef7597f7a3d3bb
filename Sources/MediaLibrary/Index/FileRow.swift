import HearthBase
import HearthStore
import MediaModel
import MediaReading

/// One row of the table `file`: a file, or a track or chapter inside one.
struct FileRow {
    var id: Int
    var name: String
    var kind: ObjectKind
    var details: MediaDetails
    var size: Int
    var fileExtension: String
    /// For a part: the file that holds it, and where.
    var source: (id: Int, excerpt: Excerpt)?

    // The collections that it belongs to. A photo's album is its month, and an episode's its season.
    var cluster: Int?
    var album: Int?
    var artist: Int?
    var owner: Int?
    var genre: Int?
    var composer: Int?
    var conductor: Int?

    init(_ file: FileRecord) {
        id = file.id
        name = file.name
        kind = file.kind
        details = file.details
        size = file.size
        fileExtension = file.form ?? file.name.fileExtension
    }

    /// - Parameter file: What was found on the disk, of which this is the whole or a part.
    fileprivate func values(from file: FileRecord, folder: Int) -> [SQLValue] {
        let tags = details
        let stem = file.name.fileStem
        let sortName = stem.naturalSortKey
        let title = tags.title ?? stem
        let key = title.folded
        let isVideo = kind == .video
        let sortTitle = isVideo ? file.video.flatMap(VideoWriter.sortTitle) ?? sortName : tags.titleSort?.folded ?? key
        let release = tags.musicBrainz[MediaDetails.albumKey]?.first.map { FileID.hash($0, seed: 0) }
        return [
            id.sqlValue, folder.sqlValue, kind.sqlValue, name.sqlValue, file.stamp.sqlValue, file.added.sqlValue,
            file.problem.sqlValue, isVideo.sqlValue, key.sqlValue, sortName.sqlValue, sortTitle.sqlValue,
            (owner == nil).sqlValue, tags.isCompilation.sqlValue, cluster.sqlValue, artist.sqlValue, owner.sqlValue,
            album.sqlValue, genre.sqlValue, composer.sqlValue, conductor.sqlValue, release.sqlValue,
            fileExtension.sqlValue, size.sqlValue, tags.picture.rawValue.sqlValue, file.beside.cover.sqlValue,
            file.beside.subtitles.sqlValue, title.sqlValue, tags.artist.sqlValue, tags.album.sqlValue,
            tags.albumArtist.sqlValue, tags.genre.sqlValue, tags.composer.sqlValue, tags.conductor.sqlValue,
            tags.members.packed.sqlValue, tags.albumSort.sqlValue, tags.musicBrainz.packed.sqlValue, tags.date.sqlValue,
            tags.originalDate.sqlValue, tags.track.sqlValue, tags.disc.sqlValue, tags.milliseconds.sqlValue,
            tags.bitsPerSecond.sqlValue, tags.sampleRate.sqlValue, tags.channels.sqlValue, tags.bitsPerSample.sqlValue,
            tags.width.sqlValue, tags.height.sqlValue, (source?.id).sqlValue, (source?.excerpt.description).sqlValue,
            (isVideo ? title : nil).sqlValue, (isVideo && tags.title != nil).sqlValue,
            (isVideo && file.video?.isFilm == true).sqlValue, tags.isSpoken.sqlValue, tags.sortNames.packed.sqlValue,
        ]
    }

    fileprivate static let columns = """
        id, folder, kind, name, stamp, added, problem, needsProbe, key, sortName, sortTitle, infersOwner, isCompilation,
        cluster, artistID, ownerID, albumID, genreID, composerID, conductorID, release, extension, size, hasPicture, cover,
        subtitles, title, artist, album, albumArtist, genre, composer, conductor, members, albumSort, musicBrainz, date,
        originalDate, track, disc, milliseconds, bitsPerSecond, sampleRate, channels, bitsPerSample, width, height, source,
        excerpt, label, isNamed, isFilm, isSpoken, sortNames
        """
}

/// Inserts rows several at a time, since a statement spends much of its time opening the table's indexes.
struct FileRows {
    private static let perStatement = 16
    private static let columnCount = FileRow.columns.split(separator: ",").count
    private static let insertionOfOne = insertion(rows: 1)
    private static let insertionOfMany = insertion(rows: perStatement)

    private let database: Database
    private var waiting: [SQLValue] = []

    init(_ database: Database) { self.database = database }

    mutating func insert(_ row: FileRow, from file: FileRecord, folder: Int) throws {
        waiting += row.values(from: file, folder: folder)
        guard waiting.count == Self.perStatement * Self.columnCount else { return }
        try database.forEach(Self.insertionOfMany, waiting) { _ in }
        waiting.removeAll(keepingCapacity: true)
    }

    /// Writes those that wait. Call it before anything reads the table.
    mutating func flush() throws {
        for start in stride(from: 0, to: waiting.count, by: Self.columnCount) {
            try database.forEach(Self.insertionOfOne, Array(waiting[start..<start + Self.columnCount])) { _ in }
        }
        waiting = []
    }

    /// With IGNORE a statement cannot fail halfway, so SQLite keeps no journal for it.
    private static func insertion(rows: Int) -> String {
        let row = "(\(repeatElement("?", count: columnCount).joined(separator: ", ")))"
        return
            "INSERT OR IGNORE INTO file (\(FileRow.columns)) VALUES \(repeatElement(row, count: rows).joined(separator: ", "))"
    }
}
