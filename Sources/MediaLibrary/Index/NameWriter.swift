import HearthBase
import HearthStore
import MediaReading

/// Keeps the people, genres and months that files name.
///
/// A credit that names several, such as "Ana Vale, Bo Reed", is a collection too, and is what its files point at. It
/// is never listed, and the table `member` leads from each single name to it.
struct NameWriter {
    private(set) var written: Set<Int> = []

    private let database: Database
    private var sorted: Set<Int> = []
    private var joined: Set<Int> = []
    /// Neighbouring tracks nearly always share their credits.
    private var latest = [(text: String, id: Int)?](repeating: nil, count: CreditRole.allCases.count)

    init(_ database: Database) { self.database = database }

    /// The id of a person, genre or month, which is added if it is new.
    mutating func named(_ kind: ObjectKind, _ title: String?) throws -> Int? {
        guard let title else { return nil }
        let key = title.folded
        let id = StableID.collection(kind, key: key)
        guard written.insert(id).inserted else { return id }
        try database.run(
            """
            INSERT INTO collection (id, kind, title, key, sortName) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET title = excluded.title WHERE title <> excluded.title
            """, id, kind, title, key, Self.usualSortName(key))
        return id
    }

    /// The id of one of a track's credits.
    mutating func credit(_ role: CreditRole, in details: MediaDetails) throws -> Int? {
        guard let text = details[role], let place = CreditRole.allCases.firstIndex(of: role) else { return nil }
        let members = details.members.isEmpty ? nil : details.members[role.rawValue]
        if members == nil, let last = latest[place], last.text == text { return last.id }
        let kind: ObjectKind = role == .genre ? .genre : .person
        guard let id = try named(kind, text) else { return nil }
        latest[place] = (text, id)
        if let members, joined.insert(id).inserted {
            for case let part? in try members.map({ try named(kind, $0) }) {
                try database.run("INSERT OR IGNORE INTO member VALUES (?, ?)", part, id)
            }
        }
        return id
    }

    /// Call it after `credit`. A person keeps a sort name that any of their tracks has given.
    mutating func noteSortNames(in details: MediaDetails) throws {
        for (name, keys) in details.sortNames {
            let id = StableID.collection(.person, key: name.folded)
            guard let key = keys.first, sorted.insert(id).inserted else { continue }
            try database.run("UPDATE collection SET sortName = ? WHERE id = ?", key.naturalSortKey, id)
        }
    }

    /// Removes those of `candidates` that nothing names any more, and decides which people and genres are listed.
    /// Returns the ids that it looked at.
    func finish(removingUnused candidates: Set<Int>) throws -> Set<Int> {
        var seen = candidates
        var waiting = candidates
        while let id = waiting.popFirst() {
            guard let above = try database.row(Self.removalIfUnused, id, decode: { $0.optionalInt(0) }) else {
                continue
            }
            let freed = try database.rows("DELETE FROM member WHERE whole = ? RETURNING part", id) { $0.int(0) }
            waiting.formUnion(freed + [above].compactMap(\.self))
            seen.formUnion(waiting)
        }
        for id in candidates { seen.formUnion(try forgetWhatNoFileSays(of: id)) }
        seen.formUnion(written)
        let members = try candidates.flatMap {
            try database.rows("SELECT part FROM member WHERE whole = ?", $0) { $0.int(0) }
        }
        for id in seen.union(members) { try database.run(Self.listingUpdate, id) }
        return seen
    }

    /// Drops the members and the sort name that a name had only from files that have changed.
    /// Returns the ids of those members.
    private func forgetWhatNoFileSays(of id: Int) throws -> [Int] {
        let query =
            "SELECT key, sortName FROM collection WHERE id = ? AND kind IN (\(ObjectKind.person), \(ObjectKind.genre))"
        guard let name = try database.row(query, id, decode: { (key: $0.text(0), sortName: $0.text(1)) }) else {
            return []
        }
        func lists(_ column: SQL) throws -> [[String: [String]]] {
            let albums: SQL = "albumID IN (SELECT id FROM collection WHERE \(SQL.credits("artistID", id)))"
            let named = SQL.any([Selection.tracks(by: id), .credits("genreID", id), albums])
            return try database.select("SELECT DISTINCT \(column) FROM file WHERE \(named) AND \(column) NOTNULL") {
                .init(packed: $0.text(0))
            }
        }
        if name.sortName != Self.usualSortName(name.key), !sorted.contains(id),
            try !lists("sortNames").contains(where: { $0.keys.contains { $0.folded == name.key } })
        {
            try database.run("UPDATE collection SET sortName = ? WHERE id = ?", Self.usualSortName(name.key), id)
        }
        let parts = try database.rows("SELECT part FROM member WHERE whole = ?", id) { $0.int(0) }
        guard !parts.isEmpty, !joined.contains(id), try lists("members").isEmpty else { return [] }
        try database.run("DELETE FROM member WHERE whole = ?", id)
        for part in parts { try database.run(Self.removalIfUnused, part) }
        return parts
    }

    static func usualSortName(_ key: String) -> String { String(key.trimmingPrefix("the ")).naturalSortKey }

    /// For a season it gives the series, which may now be empty too.
    private static let removalIfUnused = """
        DELETE FROM collection WHERE id = ?1
        AND NOT EXISTS (SELECT 1 FROM collection WHERE artistID = ?1 OR parent = ?1)
        AND NOT EXISTS (SELECT 1 FROM member WHERE part = ?1)
        AND NOT EXISTS (
            SELECT 1 FROM file WHERE id = ?1 AND kind = \(ObjectKind.playlist)
                OR albumID = ?1 OR artistID = ?1 OR genreID = ?1 OR composerID = ?1 OR conductorID = ?1)
        RETURNING iif(kind = \(ObjectKind.season), parent, NULL)
        """

    /// Only single names with some music are listed, and so no author of an audiobook.
    private static let listingUpdate = """
        WITH credit (id) AS (SELECT ?1 UNION ALL SELECT whole FROM member WHERE part = ?1)
        UPDATE collection SET isEmpty = NOT isEmpty
        WHERE id = ?1 AND kind IN (\(ObjectKind.person), \(ObjectKind.genre)) AND isEmpty = (
            NOT EXISTS (SELECT 1 FROM member WHERE whole = ?1) AND EXISTS (
                SELECT 1 FROM credit WHERE
                    EXISTS (SELECT 1 FROM collection WHERE artistID = credit.id AND +kind = \(ObjectKind.album))
                    OR EXISTS (
                        SELECT 1 FROM file WHERE +kind = \(ObjectKind.audio) AND (artistID = credit.id
                            OR genreID = credit.id OR composerID = credit.id OR conductorID = credit.id))))
        """
}
