import HearthStore

/// A series or a book: files that are played one after another, over many evenings.
package struct Serial: Sendable {
    package struct Instalment: Equatable, Sendable {
        package let file: Int
        /// In seconds.
        package let duration: Double?
        let season: Int?
        let number: Int?
    }

    package let id: ObjectID
    package let isBook: Bool
    /// In order. A book's file that holds many chapters is one of them.
    package let instalments: [Instalment]

    /// Those after a place, less further copies of one episode.
    package func following(_ place: Int) -> [Instalment] {
        zip(instalments[place...], instalments[place...].dropFirst()).compactMap { former, next in
            let isCopy = !isBook && next.number != nil && (former.season, former.number) == (next.season, next.number)
            return isCopy ? nil : next
        }
    }
}

extension Library {
    /// The series or book that an object is, or is part of. A series' specials follow only each other.
    package func serial(holding id: ObjectID) async throws -> Serial? {
        try await query { catalog in
            guard let (whole, kind) = try catalog.wholeSerial(holding: id) else { return nil }
            let children = try catalog.children(of: whole)
            let listed = kind == .book ? children : try children.flatMap(catalog.children)
            var instalments: [Serial.Instalment] = []
            for case .file(let file) in listed {
                guard let next = try catalog.instalment(holding: file), next.file != instalments.last?.file else {
                    continue
                }
                instalments.append(next)
            }
            let specials = kind == .series ? instalments.filter { $0.season == 0 } : []
            if specials.contains(where: { .file($0.file) == id }) {
                instalments = specials
            } else if specials.count < instalments.count {
                instalments.removeAll(where: specials.contains)
            }
            return Serial(id: whole, isBook: kind == .book, instalments: instalments)
        }
    }
}

extension Catalog {
    fileprivate func wholeSerial(holding id: ObjectID) throws -> (ObjectID, ObjectKind)? {
        switch id {
        case .file(let file):
            let query = "SELECT albumID FROM file WHERE (id = ?1 OR source = ?1) AND albumID NOTNULL"
            return try database.row(query, file) { ObjectID.collection($0.int(0)) }.flatMap(wholeSerial)
        case .collection(let number):
            let found = try database.row("SELECT kind, parent FROM collection WHERE id = ?", number) {
                (kind: ObjectKind(rawValue: $0.int(0)), parent: $0.int(1))
            }
            guard let found, let kind = found.kind else { return nil }
            if kind == .season { return (.collection(found.parent), .series) }
            return kind == .series || kind == .book ? (id, kind) : nil
        default: return nil
        }
    }

    fileprivate func instalment(holding file: Int) throws -> Serial.Instalment? {
        let query = """
            SELECT id, milliseconds / 1000.0, disc, track FROM file
            WHERE id = (SELECT coalesce(source, id) FROM file WHERE id = ?)
            """
        return try database.row(query, file) {
            Serial.Instalment(
                file: $0.int(0), duration: $0.optionalDouble(1), season: $0.optionalInt(2), number: $0.optionalInt(3))
        }
    }
}
