/// Some rows of one kind, in order. A container's children and a search's results are each a few of these.
struct Selection: Hashable {
    let kind: ObjectKind
    let condition: SQL
    var order: SQL

    /// - Parameter order: Nil for the kind's usual order.
    init(_ kind: ObjectKind, where condition: SQL = .always, order: SQL? = nil) {
        self.kind = kind
        self.condition = condition
        self.order =
            switch (order, kind) {
            case (let order?, _): order
            // The order of `file_by_title`.
            case (_, .audio), (_, .spoken): "sortTitle, key, artistID, ownerID, albumID, genreID"
            case (_, .photo): "date DESC, sortName"
            case (_, .video): "sortTitle"
            case (_, .month): "sortName DESC"
            default: "sortName, key"
            }
    }

    /// For a condition that has a better index than the one on `kind`, which SQLite would otherwise prefer.
    static func narrow(_ kind: ObjectKind, where condition: SQL, order: SQL? = nil) -> Selection {
        var selection = Selection(kind, where: condition, order: order)
        selection.kindTest = "+kind = \(kind)"
        return selection
    }

    /// Files of every playable kind together, spare ones too.
    static func files(where condition: SQL, order: SQL) -> Selection {
        var selection = Selection(.audio, where: condition, order: order)
        selection.kindTest = "+kind <= \(ObjectKind.photo)"
        return selection
    }

    private var kindTest: SQL?

    var table: SQL { kind.rawValue <= ObjectKind.skipped.rawValue ? "file" : "collection" }

    var source: SQL {
        "\(table) WHERE \(SQL.all([kindTest ?? "kind = \(kind)", [.folder, .person, .genre].contains(kind) ? "NOT isEmpty" : .always, condition]))"
    }

    var ids: SQL { "SELECT id FROM \(source) ORDER BY \(order), id" }

    func objectID(_ id: Int) -> ObjectID { kind.isPlayable ? .file(id) : .collection(id) }

    /// The usual order remains for ties, and for keys that this kind does not have.
    func sorted(by keys: [SortKey]) -> Selection {
        // Track 1 of the second disc comes after the last track of the first.
        let keys = keys.flatMap { $0.field == .track ? [SortKey(.disc, isAscending: $0.isAscending), $0] : [$0] }
        let terms = keys.compactMap { key -> SQL? in
            guard let value = FieldSQL.places(of: key.field, in: kind).first?.sortValue(in: table) else { return nil }
            let exact = key.field == .date ? "date" : value
            return key.isAscending ? exact : "\(exact) DESC"
        }
        var copy = self
        copy.order = .list(terms + [order])
        return copy
    }
}

extension Selection {
    static let albumOrder: SQL = "album, albumID, \(trackOrder)"
    /// Two CD images may each begin with track 1.
    private static let trackOrder: SQL = "pack, coalesce(disc, 1), iif(source ISNULL, '', sortName), track, sortName"

    /// What a fixed view lists after its subviews.
    static func children(of view: LibraryView) -> [Selection] {
        switch view {
        case .root, .music: return []
        case .artists:
            let performs = [FieldSQL.ownsAlbum, FieldSQL.appears(as: "artistID"), FieldSQL.appears(as: "conductorID")]
            return [Selection(.person, where: .any(performs))]
        case .albumArtists: return [Selection(.person, where: FieldSQL.ownsAlbum)]
        case .composers: return [Selection(.person, where: FieldSQL.appears(as: "composerID"))]
        case .albums: return [Selection(.album)]
        case .genres: return [Selection(.genre)]
        case .tracks: return [Selection(.audio)]
        case .videos: return [Selection(.video)]
        case .films: return [Selection(.video, where: "isFilm")]
        case .series: return [Selection(.series)]
        case .audiobooks: return [Selection(.book)]
        case .photos: return [Selection(.month)]
        case .allPhotos: return [Selection(.photo)]
        case .playlists: return [Selection(.playlist)]
        case .folders: return [.narrow(.folder, where: "parent = 0")]
        case .recent:
            let newest: SQL = """
                SELECT id FROM file WHERE kind <= \(ObjectKind.photo) AND +kind <> \(ObjectKind.spare) ORDER BY added DESC LIMIT 200
                """
            return [.files(where: "id IN (\(newest))", order: "added DESC, track")]
        }
    }

    /// An artist or a genre lists the albums that are wholly its own, and then its other tracks: each track once.
    static func children(of id: Int, kind: ObjectKind) -> [Selection] {
        func albumsThenRest(_ column: SQL, tracks: SQL, order: SQL?) -> [Selection] {
            let isOwn = SQL.credits(column, id)
            let onThose: SQL = "albumID IN (SELECT id FROM collection WHERE \(isOwn))"
            return [
                .narrow(.album, where: isOwn, order: order),
                .narrow(.audio, where: .all([tracks, onThose.negated]), order: albumOrder),
            ]
        }
        switch kind {
        case .album: return [.narrow(.audio, where: "albumID = \(id)", order: trackOrder)]
        case .book: return [.files(where: "albumID = \(id) AND prime ISNULL", order: bookOrder)]
        case .series: return [.narrow(.season, where: "parent = \(id)")]
        case .season: return [.narrow(.video, where: "albumID = \(id)", order: "track, sortName")]
        case .month: return [.narrow(.photo, where: "albumID = \(id)", order: "date, sortName")]
        case .genre: return albumsThenRest("genreID", tracks: .credits("genreID", id), order: nil)
        case .person:
            let order: SQL = "coalesce(originalDate, date), date, sortName"
            return albumsThenRest("artistID", tracks: tracks(by: id), order: order)
                + [.narrow(.book, where: .credits("artistID", id), order: order)]
        case .folder:
            let isOneAlbum: SQL = """
                (SELECT count(DISTINCT coalesce(albumID, 0)) = 1 AND count(track) = count(*)
                FROM file WHERE folder = \(id) AND +kind = \(ObjectKind.audio))
                """
            // A song's lesser file shows in its folder only if the better one lies elsewhere.
            let isListed: SQL = """
                (kind <> \(ObjectKind.spare) OR (SELECT folder FROM file AS better WHERE better.id = file.prime) <> folder)
                """
            let order: SQL = """
                max(kind, \(ObjectKind.audio)), iif(\(isOneAlbum), coalesce(disc, 1) * 100000 + track, 0), sortName, track
                """
            return [
                .narrow(.folder, where: "parent = \(id)"), .narrow(.playlist, where: "parent = \(id)"),
                .files(where: "folder = \(id) AND \(isListed)", order: order),
            ]
        default: return []
        }
    }

    /// The chapters of each file are numbered from 1, so a book in several such files goes by their names.
    private static let bookOrder: SQL = "pack, coalesce(disc, 1), iif(source ISNULL, track, NULL), sortName, track"

    static func tracks(by person: Int) -> SQL {
        .any(["artistID", "composerID", "conductorID"].map { .credits($0, person) })
    }
}
