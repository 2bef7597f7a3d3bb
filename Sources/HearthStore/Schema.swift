/// The tables of one component of the program, as the steps that build them.
///
/// A released step is never edited, renamed or removed: a change to a table is a new step at the end.
package struct Schema: Sendable {
    private let component: String
    private let steps: [(name: String, sql: String)]

    /// - Parameter migrations: each step's name and its SQL statements, in order.
    package init(component: String, migrations: KeyValuePairs<String, String>) {
        self.component = component
        steps = migrations.map { ($0.key, $0.value) }
    }

    /// How many steps the file has had. Throws if it has had one that this version does not know.
    func appliedSteps(in database: Database, path: String) throws -> Int {
        guard try database.row("SELECT 1 FROM sqlite_schema WHERE name = 'migration'", decode: { _ in }) != nil else {
            return 0
        }
        let applied = try database.rows("SELECT name FROM migration WHERE area = ? ORDER BY number", component) {
            $0.text(0)
        }
        guard steps.map(\.name).starts(with: applied) else {
            throw StoreError(
                cause: .newer, path: path, detail: "its \(component) tables are at step \"\(applied.last ?? "")\"")
        }
        return applied.count
    }

    /// Applies the missing steps, all or none.
    func migrate(_ database: Database, path: String) throws {
        guard try appliedSteps(in: database, path: path) < steps.count else { return }
        try database.transaction(writing: true) { database in
            // Asked again under the write lock, since another process may have got there first.
            let done = try appliedSteps(in: database, path: path)
            // The column that holds the component keeps its released name.
            try database.execute(
                """
                CREATE TABLE IF NOT EXISTS migration (
                    area TEXT NOT NULL, number INTEGER NOT NULL, name TEXT NOT NULL, PRIMARY KEY (area, number))
                """)
            for (number, step) in steps.enumerated().dropFirst(done) {
                try database.execute(step.sql)
                try database.run("INSERT INTO migration VALUES (?, ?, ?)", component, number + 1, step.name)
            }
        }
    }
}
