import HearthBase
import HearthStore
import MediaReading

/// Keeps albums and audiobooks in step with the tracks that one transaction changes.
///
/// A track goes first to the id that its album's title and artist give, which is that of a family. Where a family turns
/// out to be several albums, the one that had that id keeps it, and each other gets its own.
struct AlbumWriter {
    /// What `settle` must look at again.
    var clusters: Set<Int> = []
    var albums: Set<Int> = []
    /// The tracks that were not in the library before.
    var newcomers: Set<Int> = []
    private(set) var settled: Set<Int> = []
    /// The people who may have lost their last album.
    private(set) var formerOwners: Set<Int> = []

    private let database: Database
    /// Neighbouring tracks nearly always share these.
    private var lastHome = (folder: "", id: 0)
    private var lastTitle = (text: "", key: "")

    init(_ database: Database) { self.database = database }

    /// Where a track belongs. Without an owner, its album is found by `settle`.
    mutating func place(album title: String, of owner: Int?, in folder: String) -> (cluster: Int, album: Int?) {
        if lastHome.folder != folder { lastHome = (folder, StableID.folder(at: DiscLabel.home(of: folder))) }
        if lastTitle.text != title { lastTitle = (title, title.folded) }
        let cluster = StableID.collection(.album, key: lastTitle.key, owner: lastHome.id)
        clusters.insert(cluster)
        guard let owner else { return (cluster, nil) }
        let album = StableID.collection(.album, key: lastTitle.key, owner: owner)
        albums.insert(album)
        return (cluster, album)
    }

    mutating func settle(names: inout NameWriter) throws {
        defer {
            settled.formUnion(albums)
            clusters = []
            albums = []
            newcomers = []
        }
        for cluster in clusters { try settleOwners(in: cluster, names: &names) }
        let families = Dictionary(
            try database.rows("SELECT id, family FROM collection WHERE family IS NOT NULL") { ($0.int(0), $0.int(1)) }
        ) { $1 }
        let editions = Dictionary(grouping: families.keys) { families[$0] }
        for family in Set(albums.map { families[$0] ?? $0 }) {
            let others = editions[family] ?? []
            guard try !others.isEmpty || !summarize(family, family: nil) else { continue }
            for id in try Set(sortIntoEditions(family, others: others) + others + [family]) {
                albums.insert(id)
                try summarize(id, family: id == family ? nil : family)
            }
        }
    }

    private mutating func settleOwners(in cluster: Int, names: inout NameWriter) throws {
        guard
            try database.row(
                "SELECT 1 FROM file INDEXED BY file_without_owner WHERE cluster = ? AND infersOwner LIMIT 1", cluster,
                decode: { _ in }) != nil
        else { return }
        let rows = try database.rows(
            """
            SELECT artist, iif(infersOwner, NULL, albumArtist), isCompilation, disc, track, id, album, albumID, ownerID, key
            FROM file WHERE cluster = ?
            """, cluster
        ) { row in
            let track = AlbumOwner.Track(
                title: row.text(9), artist: row.optionalText(0), albumArtist: row.optionalText(1),
                isCompilation: row.bool(2), disc: row.optionalInt(3), number: row.optionalInt(4))
            return (
                track: track, id: row.int(5), title: row.text(6), album: row.optionalInt(7), owner: row.optionalInt(8)
            )
        }
        for (row, name) in zip(rows, AlbumOwner.infer(rows.map(\.track))) where row.track.albumArtist == nil {
            let owner = try names.named(.person, name)
            // With no artist to go by, only the folder tells two albums called "Greatest Hits" apart.
            let isAnonymous =
                name == nil || name == AlbumOwner.various && !rows.contains { $0.track.albumArtist == name }
            let album = isAnonymous ? cluster : StableID.collection(.album, key: row.title.folded, owner: owner ?? 0)
            guard album != row.album || owner != row.owner else { continue }
            try database.run(
                "UPDATE file SET albumID = ?, ownerID = ?, albumArtist = ? WHERE id = ?", album, owner, name, row.id)
            albums.formUnion([album, row.album ?? album])
            if let former = row.owner { formerOwners.insert(former) }
        }
    }

    /// Returns the ids of the albums that the family is now.
    private func sortIntoEditions(_ family: Int, others: [Int]) throws -> [Int] {
        var names: (title: String, owner: String?) = ("", nil)
        var spoken = Set<Int>()
        let tracks = try ([family] + others).flatMap { album in
            try database.rows(Self.editionQuery, album) { row in
                names = (row.text(15), row.optionalText(16))
                let (isPart, isSpoken) = (!row.isNull(13), row.bool(14))
                if isSpoken { spoken.insert(row.int(0)) }
                let quality = SoundQuality(
                    sampleRate: row.optionalInt(10), bitsPerSample: row.optionalInt(11),
                    bitsPerSecond: row.optionalInt(12), isPart: isPart)
                // Each file of a book numbers its own chapters.
                return AlbumEditions.Track(
                    id: row.int(0), folder: row.text(1), cluster: row.int(2), release: row.optionalInt(3),
                    year: row.optionalText(4), disc: row.optionalInt(5),
                    number: isSpoken && isPart ? nil : row.optionalInt(6),
                    title: row.text(7), fileExtension: row.text(8), milliseconds: row.optionalInt(9), quality: quality)
            }
        }
        let editions = AlbumEditions.sort(tracks, title: names.title.folded, owner: names.owner?.folded)
        let ids = ids(of: editions, in: family, others: others)
        for (edition, id) in zip(editions, ids) {
            let primes = edition.primes
            for (pack, tracks) in edition.packs.enumerated() {
                for track in tracks {
                    let kind: ObjectKind =
                        primes[track.id] != nil ? .spare : spoken.contains(track.id) ? .spoken : .audio
                    try database.run(Self.placement, id, pack, primes[track.id], kind, track.id)
                }
            }
        }
        return ids
    }

    /// Those that have ids of their own keep them. The family's goes to the oldest of the rest that is not new.
    private func ids(of editions: [AlbumEditions.Edition], in family: Int, others: [Int]) -> [Int] {
        var ids = editions.map { StableID.collection(.album, key: $0.key, owner: family) }
        let rest = editions.indices.filter { !others.contains(ids[$0]) }
        let heir = rest.first { editions[$0].tracks.contains { !newcomers.contains($0.id) } } ?? rest.first
        if let heir { ids[heir] = family }
        return ids
    }

    /// Writes an album's row, or removes it. False if its tracks may be several albums, or hold a song twice.
    @discardableResult
    private func summarize(_ id: Int, family: Int?) throws -> Bool {
        let isPlain = try database.row(Self.summary, id) { row in
            guard let title = row.optionalText(0) else {
                try database.run("DELETE FROM collection WHERE id = ?", id)
                return true
            }
            let key = title.folded
            let art =
                try row.optionalInt(8) ?? coverAbove(
                    album: id, called: key, owner: row.optionalText(4), folder: row.int(13)) ?? row.optionalInt(9)
            try database.run(
                """
                INSERT OR REPLACE INTO collection (
                    id, kind, title, key, sortName, artistID, genreID, artist, genre, date, originalDate, art, family, musicBrainz)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                """, id, row.bool(10) ? ObjectKind.book : .album, title, key,
                (row.optionalText(1) ?? title).naturalSortKey,
                row.optionalInt(2), row.optionalInt(3), row.optionalText(4), row.optionalText(5), row.optionalText(6),
                row.optionalText(7), art, family, row.optionalText(12))
            return row.bool(11)
        }
        return isPlain ?? true
    }

    /// The cover in a folder above its tracks, if that is the album's folder and not its artist's.
    ///
    /// - Parameter folder: One of the album's, by which most are soon found to have none.
    private func coverAbove(album id: Int, called key: String, owner: String?, folder: Int) throws -> Int? {
        let above = try database.rows(Self.coversAbove, folder) { (path: $0.text(0), art: $0.int(1)) }
        guard !above.isEmpty else { return nil }
        let folders = try database.rows(
            "SELECT DISTINCT path FROM file JOIN collection ON collection.id = folder WHERE albumID = ?", id
        ) { $0.text(0) }
        for (path, art) in above
        where path.fileName.folded != owner?.folded && folders.allSatisfy({ $0.isInside(path) }) {
            if AlbumEditions.isNamed(path, for: key) {
                if folders.count > 1 || !folders.contains(where: { $0.fileName.folded.contains(key) }) { return art }
            } else if folders.count > 1, folders.allSatisfy({ $0.parentFolder == path }) {
                let others: SQL = """
                    SELECT 1 FROM file WHERE folder IN (SELECT id FROM collection WHERE \(SQL.pathIsUnder(path)))
                    AND cluster NOTNULL AND albumID <> \(id) LIMIT 1
                    """
                if try database.select(others, decode: { _ in }).isEmpty { return art }
            }
        }
        return nil
    }

    private static let summary = """
        SELECT min(album), min(albumSort), min(ownerID),
            iif(count(genreID) = count(*) AND min(genreID) = max(genreID), min(genreID), NULL),
            min(albumArtist), iif(min(genreID) = max(genreID), min(genre), NULL), max(date), min(originalDate),
            min(iif(hasPicture = \(MediaDetails.Picture.frontCover.rawValue), id, cover)), min(iif(hasPicture, id, NULL)),
            max(isSpoken),
            min(cluster) = max(cluster) AND min(extension) = max(extension) AND min(release) IS max(release)
                AND count(DISTINCT coalesce(disc, 1) * 100000 + track) = count(track) AND NOT max(pack OR prime NOTNULL),
            max(musicBrainz), min(folder)
        FROM file WHERE albumID = ?
        """

    /// Those of the two folders above one, nearest first.
    private static let coversAbove = """
        SELECT above.path, above.art FROM collection AS here JOIN collection AS next ON next.id = here.parent
        JOIN collection AS above ON above.id = next.id OR above.id = next.parent
        WHERE here.id = ? AND above.art NOTNULL ORDER BY above.id <> next.id
        """

    /// A part has the format of the file that holds it.
    private static let editionQuery = """
        SELECT track.id, path, track.cluster, track.release, substr(track.date, 1, 4), track.disc, track.track, track.key,
            whole.extension, track.milliseconds, whole.sampleRate, whole.bitsPerSample, whole.bitsPerSecond, track.source,
            track.isSpoken, track.album, track.albumArtist
        FROM file AS track JOIN file AS whole ON whole.id = coalesce(track.source, track.id)
        JOIN collection ON collection.id = track.folder WHERE track.albumID = ?
        """

    private static let placement = """
        UPDATE file SET (albumID, pack, prime, kind) = (?1, ?2, ?3, ?4)
        WHERE id = ?5 AND (albumID, pack, prime, kind) IS NOT (?1, ?2, ?3, ?4)
        """
}
