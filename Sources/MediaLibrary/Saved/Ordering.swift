import HearthStore

/// Rows whose `position` column counts from 0 without gaps.
struct Ordering {
    static let playlists = Ordering(table: "playlist", scope: .always)
    static func entries(of playlist: Int) -> Ordering {
        Ordering(table: "playlist_entry", scope: "playlist = \(playlist)")
    }

    let table: SQL
    let scope: SQL

    func makeRoom(for count: Int, at start: Int, in database: Database) throws {
        try run(
            "UPDATE \(table) SET position = position + \(count) WHERE \(scope) AND position >= \(start)", in: database)
    }

    func move(from source: Int, to target: Int, in database: Database) throws {
        try run(
            """
            UPDATE \(table) SET position = iif(position = \(source), \(target), position + \(source < target ? -1 : 1))
            WHERE \(scope) AND position BETWEEN \(min(source, target)) AND \(max(source, target))
            """, in: database)
    }

    func closeGaps(in database: Database) throws {
        try run(
            """
            UPDATE \(table) SET position = place
            FROM (SELECT id AS moved, row_number() OVER (ORDER BY position) - 1 AS place FROM \(table) WHERE \(scope))
            WHERE id = moved AND position <> place
            """, in: database)
    }

    private func run(_ statement: SQL, in database: Database) throws { _ = try database.select(statement) { _ in } }
}
