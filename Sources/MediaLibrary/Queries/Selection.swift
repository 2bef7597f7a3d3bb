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
            case (_, .audio): "key, artistID, ownerID, albumID, genreID"  // The order of `file_by_title`.
            case (_, .photo): "date DESC, sortName"
            case (_, .video): "sortName"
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

    /// Files of every playable kind together.
    static func files(where condition: SQL, order: SQL) -> Selection {
        var selection = Selection(.audio, where: condition, order: order)
        selection.kindTest = "+kind <= \(ObjectKind.photo)"
        return selection
    }

    private var kindTest: SQL?

    var table: SQL { kind.isPlayable ? "file" : "collection" }

    var source: SQL {
        "\(table) WHERE \(SQL.all([kindTest ?? "kind = \(kind)", kind == .folder ? "NOT isEmpty" : .always, condition]))"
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
    static let albumOrder: SQL = "album, albumID, coalesce(disc, 1), track, sortName"

    /// What a fixed view lists after its subviews.
    static func children(of view: LibraryView) -> [Selection] {
        switch view {
        case .root, .music: return []
        case .artists:
            let performs = [FieldSQL.ownsAlbum, FieldSQL.appears(as: "artistID"), FieldSQL.appears(as: "conductorID")]
            return [Selection(.person, where: .any(performs))]
        case .composers: return [Selection(.person, where: FieldSQL.appears(as: "composerID"))]
        case .albums: return [Selection(.album)]
        case .genres: return [Selection(.genre)]
        case .tracks: return [Selection(.audio)]
        case .videos: return [Selection(.video)]
        case .photos: return [Selection(.month)]
        case .allPhotos: return [Selection(.photo)]
        case .playlists: return [Selection(.playlist)]
        case .folders: return [.narrow(.folder, where: "parent = 0")]
        case .recent:
            let newest: SQL = "SELECT id FROM file WHERE kind <= \(ObjectKind.photo) ORDER BY added DESC LIMIT 200"
            return [.files(where: "id IN (\(newest))", order: "added DESC")]
        }
    }

    /// An artist or a genre lists the albums that are wholly its own, and then its other tracks: each track once.
    static func children(of id: Int, kind: ObjectKind) -> [Selection] {
        func albumsThenRest(_ column: SQL, tracks: SQL, order: SQL?) -> [Selection] {
            let onThose: SQL = "albumID IN (SELECT id FROM collection WHERE \(column) = \(id))"
            return [
                .narrow(.album, where: "\(column) = \(id)", order: order),
                .narrow(.audio, where: .all([tracks, onThose.negated]), order: albumOrder),
            ]
        }
        switch kind {
        case .album: return [.narrow(.audio, where: "albumID = \(id)", order: "coalesce(disc, 1), track, sortName")]
        case .month: return [.narrow(.photo, where: "albumID = \(id)", order: "date, sortName")]
        case .genre: return albumsThenRest("genreID", tracks: "genreID = \(id)", order: nil)
        case .person: return albumsThenRest("artistID", tracks: tracks(by: id), order: "date, sortName")
        case .folder:
            let isOneAlbum: SQL = """
                (SELECT count(DISTINCT coalesce(albumID, 0)) = 1 AND count(track) = count(*)
                FROM file WHERE folder = \(id) AND +kind = \(ObjectKind.audio))
                """
            return [
                .narrow(.folder, where: "parent = \(id)"), .narrow(.playlist, where: "parent = \(id)"),
                .files(
                    where: "folder = \(id)",
                    order: "kind, iif(\(isOneAlbum), coalesce(disc, 1) * 100000 + track, 0), sortName"),
            ]
        default: return []
        }
    }

    static func tracks(by person: Int) -> SQL {
        "(artistID = \(person) OR composerID = \(person) OR conductorID = \(person))"
    }
}
