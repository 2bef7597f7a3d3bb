import HearthBase
import HearthStore
import MediaReading

/// Answers queries from one consistent state of the index. It blocks on the index's disk, and no other.
struct Catalog {
    struct Collection {
        let kind: ObjectKind
        let path: String
    }

    let database: Database
    let saved: SavedPlaylists
    let playlistFiles: PlaylistFiles
    let cache: ListingCache.View

    func ids(in listing: Listing) throws -> [ObjectID] {
        try cache.listing(listing) {
            switch listing {
            case .children(let parent, let sort): try findChildren(of: parent, sort: sort)
            case .filtered(let parent, let filter, let sort): try findChildren(of: parent, passing: filter, sort: sort)
            case .search(let filter, let scope, let sort): try search(filter, in: scope, sort: sort)
            }
        }
    }

    func children(of parent: ObjectID) throws -> [ObjectID] { try ids(in: .children(of: parent)) }

    private func findChildren(of parent: ObjectID, passing filter: Filter, sort: [SortKey]) throws -> [ObjectID] {
        let passing = Set(try search(.all([.child(of: parent), filter]), in: .view(.root), sort: []))
        return try findChildren(of: parent, sort: sort).filter(passing.contains)
    }

    private func findChildren(of parent: ObjectID, sort: [SortKey]) throws -> [ObjectID] {
        var leading: [(id: ObjectID, title: String)] = []
        switch parent {
        case .savedPlaylist(let id): return try children(ofSaved: id)
        case .collection(let id):
            let collection = try collection(id)
            guard collection.kind == .playlist else { break }
            return try children(ofPlaylist: id, at: collection.path)
        case .view(.playlists): leading = try saved.all().map { (.savedPlaylist($0.id), $0.name) }
        case .view(let view): leading = view.subviews.map { (.view($0), $0.title) }
        default: throw Failure.noContainer
        }
        if let key = sort.first(where: { $0.field == .title }) {
            leading.sort { key.isAscending ? $0.title.folded < $1.title.folded : $0.title.folded > $1.title.folded }
        }
        let rest = try ids(of: selections(in: parent).map { $0.sorted(by: sort) })
        return leading.isEmpty ? rest : leading.map(\.id) + rest
    }

    func ids(of selections: [Selection]) throws -> [ObjectID] {
        try selections.flatMap { selection in try database.select(selection.ids) { selection.objectID($0.int(0)) } }
    }

    /// The rows that a container lists; none for a playlist.
    func selections(in parent: ObjectID) throws -> [Selection] {
        switch parent {
        case .view(let view): Selection.children(of: view)
        case .collection(let id): Selection.children(of: id, kind: try collection(id).kind)
        default: []
        }
    }

    func collection(_ id: Int) throws -> Collection {
        let found = try database.row("SELECT kind, path FROM collection WHERE id = ?", id) { row in
            ObjectKind(rawValue: row.int(0)).map { Collection(kind: $0, path: row.text(1)) }
        }
        guard let found = found ?? nil else { throw Failure.noObject }
        return found
    }

    /// The objects that still exist, in order.
    func objects(_ ids: some Sequence<ObjectID>) throws -> [LibraryObject] {
        try ids.compactMap { id in
            switch id {
            case .file(let number): return try file(number).map(LibraryObject.file)
            case .view(let view):
                return try counted(
                    LibraryContainer(id: id, kind: nil, title: view.title, home: view.parent.map(ObjectID.view)))
            case .collection(let number): return try container(number).map(counted)
            case .savedPlaylist(let number):
                guard let playlist = try saved.find(number) else { return nil }
                return try counted(
                    LibraryContainer(id: id, kind: .playlist, title: playlist.name, home: .view(.playlists)))
            case .savedLink(let number):
                guard let (playlist, item) = try saved.item(number), item.isRemote else { return nil }
                return .link(id: id, playlist: .savedPlaylist(playlist), item)
            case .fileLink(let playlist, let position):
                let entries = try playlistFiles.entries(at: collection(playlist).path)
                guard case .link(let entry) = entries.dropFirst(Int(max(position, 0))).first else { return nil }
                return .link(id: id, playlist: .collection(playlist), PlaylistItem(entry))
            }
        }
    }

    func file(_ id: Int) throws -> LibraryFile? {
        try database.row(LibraryFile.query, id) { row in
            var file = LibraryFile(id: id, row: row)
            file?.otherForms = try LibraryFile.otherForms(in: row).compactMap(self.file).sorted {
                $0.quality > $1.quality
            }
            return file
        } ?? nil
    }

    private static let homes: [ObjectKind: LibraryView] = [
        .person: .artists, .album: .albums, .genre: .genres, .month: .photos, .playlist: .playlists, .book: .audiobooks,
        .series: .series,
    ]

    /// One without a picture of its own borrows one.
    private static let containerQuery = """
        WITH credit (id) AS (SELECT ?1 UNION ALL SELECT whole FROM member WHERE part = ?1)
        SELECT kind, title, parent, artist, genre, date, originalDate, musicBrainz, coalesce(art, CASE kind
            WHEN \(ObjectKind.person) THEN (SELECT art FROM collection WHERE artistID IN credit AND art NOTNULL)
            WHEN \(ObjectKind.genre) THEN (SELECT art FROM collection WHERE genreID IN credit AND art NOTNULL)
            WHEN \(ObjectKind.month) THEN (SELECT id FROM file WHERE albumID = ?1)
            WHEN \(ObjectKind.season) THEN coalesce(
                (SELECT art FROM collection WHERE id = own.parent), (SELECT id FROM file WHERE albumID = ?1))
            WHEN \(ObjectKind.series) THEN (
                SELECT coalesce(art, file.id) FROM collection JOIN file ON albumID = collection.id
                WHERE parent = ?1 ORDER BY art ISNULL, disc, track) END)
        FROM collection AS own WHERE id = ?1
        """

    private func container(_ id: Int) throws -> LibraryContainer? {
        try database.row(Self.containerQuery, id) { row in
            let kind = ObjectKind(rawValue: row.int(0))
            let home =
                kind.flatMap { Self.homes[$0] }.map(ObjectID.view)
                ?? (row.int(2) == 0 ? .view(.folders) : .collection(row.int(2)))
            return LibraryContainer(
                id: .collection(id), kind: kind, title: row.text(1), home: home, artist: row.optionalText(3),
                genre: row.optionalText(4), date: row.optionalText(5), originalDate: row.optionalText(6),
                musicBrainz: [String: [String]](packed: row.optionalText(7)).filter {
                    MediaDetails.keysOfAlbum.contains($0.key)
                },
                art: row.optionalInt(8))
        }
    }

    private func counted(_ container: LibraryContainer) throws -> LibraryObject {
        var container = container
        container.childCount = try cache.count(of: container.id) { [container] in
            switch (container.id, container.kind) {
            case (.view(let view), _) where view != .playlists:
                try view.subviews.count + count(Selection.children(of: view))
            case (.collection(let id), let kind?) where kind != .playlist:
                try count(Selection.children(of: id, kind: kind))
            default: try children(of: container.id).count
            }
        }
        return .container(container)
    }

    func count(_ selections: [Selection]) throws -> Int {
        try selections.flatMap { try database.select("SELECT count(*) FROM \($0.source)") { $0.int(0) } }.reduce(0, +)
    }

    /// Entries whose files are not in the library at present, as on an unmounted disk, are left out.
    private func children(ofSaved id: Int) throws -> [ObjectID] {
        try saved.entries(of: id).compactMap {
            $0.item.isRemote ? .savedLink($0.id) : try indexed(StableID.file(at: $0.item.location))
        }
    }

    private func children(ofPlaylist id: Int, at path: String) throws -> [ObjectID] {
        try zip(Int32(0)..., playlistFiles.entries(at: path)).compactMap { position, entry in
            switch entry {
            case .file(let file): try indexed(file)
            case .link: .fileLink(playlist: id, position: position)
            case .missing: nil
            }
        }
    }

    private func indexed(_ id: Int) throws -> ObjectID? {
        try database.row("SELECT 1 FROM file WHERE id = ? AND kind <= ?", id, ObjectKind.photo) { _ in .file(id) }
    }
}

extension Failure {
    package static let noObject = Failure(.notFound, "The library has nothing with that id.", hint: "Browse it again.")
    static let noContainer = Failure(.invalid, "That is a file, not a container.")
}
