import HearthStore

/// Where each kind of object keeps each searchable field.
enum FieldSQL {
    /// A column of folded text, of a number, or of the id of a collection whose title is the value.
    case text(SQL)
    case number(SQL)
    case reference(SQL, ObjectKind)
    /// A person's own name, which counts only if they have that role somewhere.
    case role(SQL)

    /// Empty if that kind has no such field.
    static func places(of field: Filter.Field, in kind: ObjectKind) -> [FieldSQL] {
        switch (kind, field) {
        case (_, .title), (.album, .album), (.genre, .genre), (.person, .artist), (.person, .creator): [.text("key")]
        case (.audio, .date), (.photo, .date), (.album, .date): [.text("substr(date, 1, 10)")]
        case (.audio, .creator), (.album, .creator), (.album, .artist), (.album, .albumArtist):
            [.reference("artistID", .person)]
        case (.audio, .artist): [.reference("artistID", .person), .reference("ownerID", .person)]
        case (.audio, .albumArtist): [.reference("ownerID", .person)]
        case (.audio, .composer): [.reference("composerID", .person)]
        case (.audio, .conductor): [.reference("conductorID", .person)]
        case (.audio, .album): [.reference("albumID", .album)]
        case (.audio, .genre), (.album, .genre): [.reference("genreID", .genre)]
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

    static let ownsAlbum: SQL = "EXISTS (SELECT 1 FROM collection AS album WHERE album.artistID = collection.id)"

    static func appears(as column: SQL) -> SQL { "EXISTS (SELECT 1 FROM file WHERE file.\(column) = collection.id)" }

    var exists: SQL {
        switch self {
        case .text(let column), .number(let column), .reference(let column, _): "\(column) IS NOT NULL"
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
        }
    }

    /// What to order the rows of `table` by.
    func sortValue(in table: SQL) -> SQL {
        switch self {
        case .text(let column), .number(let column): column
        case .role: "key"
        case .reference(let column, _):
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
