import HearthBase
import HearthStore

/// A piece of SQL with its arguments. Whatever is interpolated is bound, so no outside text can become SQL.
struct SQL: Hashable, Sendable, ExpressibleByStringInterpolation {
    struct StringInterpolation: StringInterpolationProtocol {
        var sql = SQL(stringLiteral: "")

        init(literalCapacity: Int, interpolationCount: Int) {}

        mutating func appendLiteral(_ literal: String) { sql.text += literal }
        /// Written out, since SQLite uses a partial index only for a constant.
        mutating func appendInterpolation(_ kind: ObjectKind) { sql.text += kind.description }

        mutating func appendInterpolation(_ value: some SQLBindable) {
            sql.text += "?"
            sql.arguments.append(value.sqlValue)
        }

        mutating func appendInterpolation(_ other: SQL) {
            sql.text += other.text
            sql.arguments += other.arguments
        }
    }

    static let always: SQL = "1"
    static let never: SQL = "0"

    private(set) var text: String
    private(set) var arguments: [SQLValue] = []

    init(stringLiteral text: String) { self.text = text }
    init(stringInterpolation: StringInterpolation) { self = stringInterpolation.sql }

    /// Constants are folded away, so that a search for tracks never runs a query for albums.
    static func all(_ conditions: [SQL]) -> SQL { join(conditions, with: " AND ", neutral: .always, decisive: .never) }
    static func any(_ conditions: [SQL]) -> SQL { join(conditions, with: " OR ", neutral: .never, decisive: .always) }

    /// True where this is false or NULL.
    var negated: SQL { self == .always ? .never : self == .never ? .always : "(\(self)) IS NOT TRUE" }

    static func list(_ parts: [SQL], separator: SQL = ", ") -> SQL {
        parts.dropFirst().reduce(parts.first ?? "") { "\($0)\(separator)\($1)" }
    }

    /// Whether a column names a person or a genre, alone or among others.
    static func credits(_ column: SQL, _ id: Int) -> SQL {
        "\(column) IN (SELECT \(id) UNION ALL SELECT whole FROM member WHERE part = \(id))"
    }

    /// A folder and all below it, as a range of the index on `path`: "0" is the character after "/".
    static func pathIsUnder(_ folder: String) -> SQL {
        let prefix = folder.appending(component: "")
        return "(path = \(folder) OR path > \(prefix) AND path < \(String(Substring(prefix.utf8.dropLast())) + "0"))"
    }

    private static func join(_ conditions: [SQL], with word: SQL, neutral: SQL, decisive: SQL) -> SQL {
        let parts = conditions.filter { $0 != neutral }
        if parts.contains(decisive) { return decisive }
        return parts.count > 1 ? "(\(list(parts, separator: word)))" : parts.first ?? neutral
    }
}

extension Database {
    func select<Value>(_ query: SQL, decode: (Row) throws -> Value) throws -> [Value] {
        var values: [Value] = []
        try forEach(query.text, query.arguments) { values.append(try decode($0)) }
        return values
    }
}
