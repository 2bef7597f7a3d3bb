import HearthBase
import HearthStore

extension Catalog {
    /// Everything below `scope` that passes `filter`, each once: containers by kind, and then files.
    func search(_ filter: Filter, in scope: ObjectID, sort: [SortKey]) throws -> [ObjectID] {
        var selections = try ObjectKind.searchable.map { kind in
            Selection(kind, where: .all([try condition(filter, for: kind), try condition(below: scope, for: kind)]))
        }.filter { $0.condition != .never }
        // Audiobooks stay apart at the end, so that a sorted search for sound still goes by an index.
        let spoken = selections.filter { $0.kind == .spoken }
        let files = selections.filter { $0.kind.isPlayable && $0.kind != .spoken }
        if files.count > 1, !sort.isEmpty {
            let either = SQL.any(files.map { .all(["kind = \($0.kind)", $0.condition]) })
            selections = selections.filter { !$0.kind.isPlayable } + [.files(where: either, order: "key")] + spoken
        }
        let found = try ids(of: selections.map { $0.sorted(by: sort) })
        let playlists = try savedPlaylists(passing: filter, in: scope)
        return playlists.isEmpty ? found : playlists + found
    }

    private func condition(_ filter: Filter, for kind: ObjectKind) throws -> SQL {
        switch filter {
        case .all(let parts): return .all(try parts.map { try condition($0, for: kind) })
        case .any(let parts): return .any(try parts.map { try condition($0, for: kind) })
        case .not(let part): return try condition(part, for: kind).negated
        case .kinds(let kinds): return kinds.contains(kind) ? .always : .never
        case .exists(let field): return .any(FieldSQL.places(of: field, in: kind).map(\.exists))
        case .compare(let field, let comparison, let value):
            return .any(FieldSQL.places(of: field, in: kind).map { $0.compare(comparison, to: value) })
        case .extensions(let names): return kind.isPlayable ? .any(names.map { "extension = \($0)" }) : .never
        case .object(let id): return Self.isAmong([id], kind: kind)
        case .child(let parent):
            do {
                return try isChild(of: parent, kind: kind)
            } catch is Failure {
                // A parent that does not exist, or is a file, has no children. An error of the database is passed on.
                return .never
            }
        }
    }

    private func condition(below scope: ObjectID, for kind: ObjectKind) throws -> SQL {
        switch scope {
        case .view(.recent), .savedPlaylist: return try isChild(of: scope, kind: kind)
        case .view(.films): return kind == .video ? "isFilm" : .never
        case .view(.series) where kind == .video: return "albumID NOTNULL"
        case .view(let view): return Self.kinds(below: view).contains(kind) ? .always : .never
        case .collection(let id):
            let collection = try collection(id)
            switch (collection.kind, kind) {
            case (.folder, .folder), (.folder, .playlist): return .all([.pathIsUnder(collection.path), "id <> \(id)"])
            case (.folder, _) where kind.isPlayable:
                return "folder IN (SELECT id FROM collection WHERE \(SQL.pathIsUnder(collection.path)))"
            case (.person, .audio), (.person, .spoken):
                return .any([Selection.tracks(by: id), .credits("ownerID", id)])
            case (.genre, .audio): return .credits("genreID", id)
            case (.series, .video): return "albumID IN (SELECT id FROM collection WHERE parent = \(id))"
            default: return try isChild(of: scope, kind: kind)
            }
        default: throw Failure.noContainer
        }
    }

    private func isChild(of parent: ObjectID, kind: ObjectKind) throws -> SQL {
        let listed = try selections(in: parent)
        guard !listed.isEmpty else { return Self.isAmong(try children(of: parent), kind: kind) }
        return .any(
            listed.filter { $0.kind.isPlayable == kind.isPlayable }.map { "id IN (SELECT id FROM \($0.source))" })
    }

    private static func kinds(below view: LibraryView) -> [ObjectKind] {
        switch view {
        case .root: ObjectKind.searchable
        case .music: [.person, .album, .genre, .audio]
        case .artists, .albumArtists, .composers: [.person, .album, .audio]
        case .albums: [.album, .audio]
        case .genres: [.genre, .album, .audio]
        case .tracks: [.audio]
        case .videos, .films: [.video]
        case .series: [.series, .season]
        case .audiobooks: [.book, .spoken]
        case .photos: [.month, .photo]
        case .allPhotos: [.photo]
        case .playlists: [.playlist]
        case .folders, .recent: [.folder, .playlist] + ObjectKind.playable
        }
    }

    private static func isAmong(_ objects: [ObjectID], kind: ObjectKind) -> SQL {
        let ids = objects.compactMap { object -> String? in
            switch object {
            case .file(let id) where kind.isPlayable, .collection(let id) where !kind.isPlayable: String(id)
            default: nil
            }
        }
        return ids.isEmpty
            ? .never : "id IN (SELECT value FROM json_each(\("[\(ids.joined(separator: ","))]" as String)))"
    }

    /// Saved playlists are not in the index, so the condition for playlists is tried on each one's name.
    private func savedPlaylists(passing filter: Filter, in scope: ObjectID) throws -> [ObjectID] {
        let test = try condition(filter, for: .playlist)
        guard [.view(.root), .view(.playlists)].contains(scope), test != .never else { return [] }
        return try saved.all().flatMap { playlist in
            try database.select("SELECT 1 FROM (SELECT 0 AS id, \(playlist.name.folded) AS key) WHERE \(test)") { _ in
                ObjectID.savedPlaylist(playlist.id)
            }
        }
    }
}
