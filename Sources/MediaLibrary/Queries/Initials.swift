import HearthStore
import MediaModel

extension Library {
    /// Empty unless the container, in that order, goes by a name.
    package func initials(of parent: ObjectID, sort: SortKey?) async throws -> [Initial] {
        try await query { catalog in
            // These two begin with entries that are not in the index.
            guard parent != .view(.playlists), parent != .view(.photos) else { return [] }
            let selections = try catalog.selections(in: parent)
            guard selections.count == 1, let selection = selections.first?.sorted(by: sort.map { [$0] } ?? []),
                let name = selection.name(orderedBy: sort, in: parent)
            else { return [] }
            let query: SQL = "SELECT substr(\(name), 1, 1) FROM \(selection.source) ORDER BY \(selection.order), id"
            return Initial.all(in: try catalog.database.select(query) { $0.text(0) })
        }
    }
}

extension Selection {
    fileprivate func name(orderedBy sort: SortKey?, in parent: ObjectID) -> SQL? {
        if let sort {
            guard [.title, .artist].contains(sort.field) else { return nil }
            return FieldSQL.places(of: sort.field, in: kind).first?.sortValue(in: table)
        }
        guard case .view(let view) = parent, ![.allPhotos, .recent].contains(view) else {
            return nil
        }
        return kind.isPlayable ? "sortTitle" : "sortName"
    }
}
