import HearthBase
import HearthStore

/// Keeps albums and audiobooks in step with the tracks that one transaction changes.
///
/// A track goes first to the id that its album's title and artist give, which is that of a family. Where a family turns
/// out to be several albums, the oldest keeps that id and each other gets its own.
struct AlbumWriter {
    /// What `settle` must look at again.
    var clusters: Set<Int> = []
    var albums: Set<Int> = []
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
        if lastHome.folder != folder {
            let home = DiscLabel(folder: folder.fileName).map {
                $0.rest.isEmpty ? folder.parentFolder : folder.parentFolder.appending(component: $0.rest)
            }
            lastHome = (folder, StableID.folder(at: home ?? folder))
        }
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
 (clusters, albums) = ([], [])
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
        guard try database.row("SELECT 1 FROM file INDEXED BY file_without_owner WHERE cluster = ? AND infersOwner LIMIT 1", cluster, decode: { _ in }) != nil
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
        let tracks = try ([family] + others).flatMap { album in
            try database.rows(Self.editionQuery, album) { row in
                names = (row.text(14), row.optionalText(15))
                let isSpoken = row.int(13) == ObjectKind.spoken.rawValue
                // Each file of a book numbers its own chapters.
                let number = isSpoken && !row.isNull(12) ? nil : row.optionalInt(6)
                let quality = SoundQuality(
                    sampleRate: row.optionalInt(9), bitsPerSample: row.optionalInt(10),
                    bitsPerSecond: row.optionalInt(11), isPart: !row.isNull(12))
                return AlbumEditions.Track(
                    id: row.int(0), folder: row.text(1), cluster: row.int(2), release: row.optionalInt(3),
                    year: row.optionalText(4), disc: row.optionalInt(5), number: number, title: row.text(7),
                    fileExtension: row.text(8), quality: quality, isSpoken: isSpoken)
            }
        }
        let editions = AlbumEditions.sort(tracks, title: names.title.folded, owner: names.owner?.folded)
        return try editions.enumerated().map { place, edition in
            let id = place == 0 ? family : StableID.collection(.album, key: edition.key, owner: family)
            let primes = edition.primes
            for (pack, tracks) in edition.packs.enumerated() {
                for track in tracks {
                    let kind: ObjectKind = track.isSpoken ? .spoken : primes[track.id] == nil ? .audio : .spare
                    try database.run(Self.placement, id, pack, primes[track.id], kind, track.id)
                }
            }
            return id
        }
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
                try row.optionalInt(8) ?? coverAbove(album: id, called: key, folder: row.int(13)) ?? row.optionalInt(9)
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

    /// - Parameter folder: One of the album's, by which most are soon found to have none.
    private func coverAbove(album id: Int, called key: String, folder: Int) throws -> Int? {
        let query = "SELECT 1 FROM collection WHERE id = (SELECT parent FROM collection WHERE id = ?) AND art NOTNULL"
        guard try database.row(query, folder, decode: { _ in }) != nil else { return nil }
        return try database.row(Self.coverAbove, id, key) { $0.int(0) }
    }

    private static let summary = """
        SELECT min(album), min(albumSort), min(ownerID),
            iif(count(genreID) = count(*) AND min(genreID) = max(genreID), min(genreID), NULL),
            min(albumArtist), iif(min(genreID) = max(genreID), min(genre), NULL), max(date), min(originalDate),
            min(iif(hasPicture = \(MediaDetails.Picture.frontCover.rawValue), id, cover)), min(iif(hasPicture, id, NULL)),
            max(kind = \(ObjectKind.spoken)),
            min(cluster) = max(cluster) AND min(extension) = max(extension) AND min(release) IS max(release)
                AND count(DISTINCT coalesce(disc, 1) * 100000 + track) = count(track) AND NOT max(pack OR prime NOTNULL),
            max(musicBrainz), min(folder)
        FROM file WHERE albumID = ?
        """

    /// The folder above is the album's, and not its artist's, by any two of three signs: it is named for the album,
    /// the tracks' own folders are not, and there are several of them.
    private static let coverAbove = """
        SELECT above.art FROM file JOIN collection AS here ON here.id = folder JOIN collection AS above ON above.id = here.parent
        WHERE albumID = ?1 AND above.art NOTNULL GROUP BY above.id
        HAVING (instr(above.key, ?2) > 0) + (max(instr(here.key, ?2)) = 0) + (count(DISTINCT here.id) > 1) >= 2
        """

    private static let editionQuery = """
        SELECT file.id, path, cluster, release, substr(file.date, 1, 4), disc, track, file.key, extension, sampleRate,
            bitsPerSample, bitsPerSecond, source, file.kind, album, albumArtist
        FROM file JOIN collection ON collection.id = folder WHERE albumID = ?
        """

    private static let placement = """
        UPDATE file SET (albumID, pack, prime, kind) = (?1, ?2, ?3, ?4)
        WHERE id = ?5 AND (albumID, pack, prime, kind) IS NOT (?1, ?2, ?3, ?4)
        """
}
