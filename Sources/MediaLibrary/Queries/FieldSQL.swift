import HearthStore

/// Where each kind of object keeps each searchable field.
enum FieldSQL {
    /// A column of folded text, of a number, or of the id of a collection whose title is the value.
    case text(SQL)
    case number(SQL)
    case reference(SQL, ObjectKind)
    /// The same for a credit, any of whose names may be the value.
    case credit(SQL, ObjectKind)
    /// A person's own name, which counts only if they have that role somewhere.
    case role(SQL)

    /// Empty if that kind has no such field.
    static func places(of field: Filter.Field, in kind: ObjectKind) -> [FieldSQL] {
        // Audiobooks have the fields that music has.
        switch (kind == .spoken ? .audio : kind == .book ? .album : kind, field) {
        case (_, .title), (.album, .album), (.genre, .genre), (.person, .artist), (.person, .creator): [.text("key")]
        case (.audio, .date), (.video, .date), (.photo, .date), (.album, .date), (.series, .date):
            [.text("substr(date, 1, 10)")]
        case (.audio, .creator), (.album, .creator), (.album, .artist), (.album, .albumArtist):
            [.credit("artistID", .person)]
        case (.audio, .artist): [.credit("artistID", .person), .credit("ownerID", .person)]
        case (.audio, .albumArtist): [.credit("ownerID", .person)]
        case (.audio, .composer): [.credit("composerID", .person)]
        case (.audio, .conductor): [.credit("conductorID", .person)]
        case (.audio, .album): [.reference("albumID", kind == .spoken ? .book : .album)]
        case (.audio, .genre), (.album, .genre): [.credit("genreID", .genre)]
        case (.person, .albumArtist): [.role(ownsAlbum)]
        case (.person, .composer): [.role(appears(as: "composerID"))]
        case (.person, .conductor): [.role(appears(as: "conductorID"))]
        case (.audio, .track): [.number("track")]
        case (.audio, .disc): [.number("disc")]
        case (.audio, .duration), (.video, .duration): [.number("milliseconds")]
        case (_, .size) where kind.isPlayable: [.number("size")]
        default: []
        }
    }

    static let ownsAlbum = isNamed(in: "collection", as: "artistID", by: .album)

    static func appears(as column: SQL) -> SQL { isNamed(in: "file", as: column, by: .audio) }

    /// Whether some row of a kind credits the person at hand, alone or among others.
    private static func isNamed(in table: SQL, as column: SQL, by kind: ObjectKind) -> SQL {
        let rows: SQL = "\(table) AS naming WHERE +naming.kind = \(kind) AND naming.\(column)"
        return .any([
            "EXISTS (SELECT 1 FROM \(rows) = collection.id)",
            "EXISTS (SELECT 1 FROM member CROSS JOIN \(rows) = whole AND part = collection.id)",
        ])
    }

    var exists: SQL {
        switch self {
        case .text(let column), .number(let column), .reference(let column, _), .credit(let column, _):
            "\(column) IS NOT NULL"
        case .role(let condition): condition
        }
    }

    func compare(_ comparison: Filter.Comparison, to value: String) -> SQL {
        switch self {
        case .text(let column): return Self.test(column, comparison, "\(value.folded)")
        case .number(let column): return Int(value).map { Self.test(column, comparison, "\($0)") } ?? .never
        case .role(let condition): return .all([Self.test("key", comparison, "\(value.folded)"), condition])
        case .reference(let column, let kind):
            let test = Self.test("key", comparison, "\(value.folded)")
            return "\(column) IN (SELECT id FROM collection WHERE kind = \(kind) AND \(test))"
        case .credit(let column, let kind):
            let named: SQL =
                "SELECT id FROM collection WHERE kind = \(kind) AND \(Self.test("key", comparison, "\(value.folded)"))"
            return
                "\(column) IN (WITH named AS (\(named)) SELECT id FROM named UNION ALL SELECT whole FROM member WHERE part IN named)"
        }
    }

    /// What to order the rows of `table` by.
    func sortValue(in table: SQL) -> SQL {
        switch self {
        case .text(let column), .number(let column): column
        case .role: "key"
        case .reference(let column, _), .credit(let column, _):
            "(SELECT named.key FROM collection AS named WHERE named.id = \(table).\(column))"
        }
    }

    private static func test(_ column: SQL, _ comparison: Filter.Comparison, _ value: SQL) -> SQL {
        switch comparison {
        case .equals: "\(column) = \(value)"
        case .contains: "instr(\(column), \(value))"
        case .startsWith: "instr(\(column), \(value)) = 1"
        case .less: "\(column) < \(value)"
        case .lessOrEqual: "\(column) <= \(value)"
        case .greater: "\(column) > \(value)"
        case .greaterOrEqual: "\(column) >= \(value)"
        }
    }
}
