import CSQLite
import Glibc

/// One SQLite connection. It is reached only through `Store`, which lets one thread use it at a time.
package final class Database: @unchecked Sendable {
    private static let cachedStatements = 128
    private static let lockWaitMilliseconds: Int32 = 5000
    private static let configuration = hc_sqlite_configure()

    private let path: String
    private let handle: OpaquePointer
    private var statements: [String: OpaquePointer] = [:]
    /// Kept apart from the others, so that a statement that runs in a loop is found without hashing its text.
    private var latest: (sql: String, statement: OpaquePointer)?

    /// The rowid of the last row that this connection inserted.
    package var lastInsertedID: Int { Int(truncatingIfNeeded: sqlite3_last_insert_rowid(handle)) }

    init(path: String) throws(StoreError) {
        _ = Self.configuration
        var opened: OpaquePointer?
        let code = sqlite3_open_v2(path, &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nil)
        guard code == SQLITE_OK, let opened else {
            sqlite3_close(opened)
            throw StoreError(cause: .init(sqliteCode: code), path: path, detail: String(cString: sqlite3_errstr(code)))
        }
        self.path = path
        handle = opened
        sqlite3_busy_timeout(handle, Self.lockWaitMilliseconds)
    }

    deinit {
        for statement in statements.values { sqlite3_finalize(statement) }
        sqlite3_finalize(latest?.statement)
        sqlite3_close(handle)
    }

    /// Runs several statements that take no arguments.
    package func execute(_ script: String) throws(StoreError) {
        try check(sqlite3_exec(handle, script, nil, nil, nil))
    }

    /// Runs one statement and returns how many rows it changed.
    @discardableResult
    package func run(_ sql: String, _ arguments: any SQLBindable...) throws -> Int {
        try forEach(sql, arguments.map(\.sqlValue)) { _ in }
        return Int(sqlite3_changes(handle))
    }

    /// Every row of a query, each made into a value by `decode`.
    package func rows<T>(_ sql: String, _ arguments: any SQLBindable..., decode: (Row) throws -> T) throws -> [T] {
        var values: [T] = []
        try forEach(sql, arguments.map(\.sqlValue)) { values.append(try decode($0)) }
        return values
    }

    /// The row of a query that gives at most one.
    package func row<T>(_ sql: String, _ arguments: any SQLBindable..., decode: (Row) throws -> T) throws -> T? {
        var value: T?
        try forEach(sql, arguments.map(\.sqlValue)) { if value == nil { value = try decode($0) } }
        return value
    }

    /// Visits each row of a query whose arguments are put together at run time.
    package func forEach(_ sql: String, _ arguments: [SQLValue], visit: (Row) throws -> Void) throws {
        // Out of the cache while it runs, so that `visit` may run any statement, this one included.
        let cached = latest?.sql == sql ? latest.take()?.statement : statements.removeValue(forKey: sql)
        let statement = try cached ?? prepare(sql)
        // Texts are bound where they lie in this buffer, which spares SQLite a copy of each.
        let textBytes = arguments.reduce(1) { if case .text(let text) = $1 { $0 + text.utf8.count } else { $0 } }
        try withUnsafeTemporaryAllocation(byteCount: textBytes, alignment: 1) { buffer in
            defer { keep(statement, as: sql) }
            var room = buffer
            for index in arguments.indices {
                try check(bind(arguments[index], to: statement, at: Int32(index + 1), room: &room))
            }
            while true {
                let code = sqlite3_step(statement)
                guard code == SQLITE_ROW else { return try check(code) }
                try visit(Row(statement: statement))
            }
        }
    }

    /// Reads the whole file, and throws if its structure is damaged.
    package func checkIntegrity() throws {
        guard let verdict = try row("PRAGMA quick_check(1)", decode: { $0.text(0) }), verdict != "ok" else { return }
        throw StoreError(cause: .damaged, path: path, detail: String(verdict.split(separator: "\n").last ?? ""))
    }

    /// The bytes of a file that holds all of this database.
    package func serialized() throws -> [UInt8] {
        var size: sqlite3_int64 = 0
        guard let bytes = sqlite3_serialize(handle, "main", &size, 0) else {
            throw StoreError(cause: .other, path: path, detail: "it could not be copied")
        }
        defer { sqlite3_free(bytes) }
        return Array(UnsafeBufferPointer(start: bytes, count: Int(size)))
    }

    /// Commits what `body` did, or undoes all of it if it throws.
    func transaction<T>(writing: Bool, _ body: (Database) throws -> T) throws -> T {
        try run(writing ? "BEGIN IMMEDIATE" : "BEGIN")
        do {
            let result = try body(self)
            try run("COMMIT")
            return result
        } catch {
            // The first error is the one to report.
            if sqlite3_get_autocommit(handle) == 0 { try? execute("ROLLBACK") }
            throw error
        }
    }

    private func prepare(_ sql: String) throws(StoreError) -> OpaquePointer {
        var statement: OpaquePointer?
        try check(sqlite3_prepare_v2(handle, sql, -1, &statement, nil))
        guard let statement else { throw StoreError(cause: .other, path: path, detail: "the statement is empty") }
        return statement
    }

    private func keep(_ statement: OpaquePointer, as sql: String) {
        sqlite3_reset(statement)
        sqlite3_clear_bindings(statement)
        guard let former = exchange(&latest, with: (sql, statement)) else { return }
        if statements.count >= Self.cachedStatements { sqlite3_finalize(statements.popFirst()?.value) }
        sqlite3_finalize(statements.updateValue(former.statement, forKey: former.sql))
    }

    private func bind(
        _ value: SQLValue, to statement: OpaquePointer, at position: Int32, room: inout UnsafeMutableRawBufferPointer
    ) -> Int32 {
        let copied = unsafeBitCast(-1, to: sqlite3_destructor_type.self)  // SQLITE_TRANSIENT
        switch value {
        // A statement's arguments are cleared after each use.
        case .null: return SQLITE_OK
        case .integer(let number): return sqlite3_bind_int64(statement, position, number)
        case .real(let number): return sqlite3_bind_double(statement, position, number)
        case .text(var text):
            let start = room.baseAddress?.assumingMemoryBound(to: CChar.self)
            let count = text.utf8.count
            text.withUTF8 { room.copyMemory(from: UnsafeRawBufferPointer($0)) }
            room = UnsafeMutableRawBufferPointer(rebasing: room[count...])
            return sqlite3_bind_text64(statement, position, start, UInt64(count), nil, UInt8(SQLITE_UTF8))
        case .blob(let bytes) where bytes.isEmpty: return sqlite3_bind_zeroblob(statement, position, 0)
        case .blob(let bytes): return sqlite3_bind_blob64(statement, position, bytes, UInt64(bytes.count), copied)
        }
    }

    private func check(_ code: Int32) throws(StoreError) {
        guard code != SQLITE_OK, code != SQLITE_DONE else { return }
        // SQLite reports a full disk as a plain I/O error when it is the shared-memory file that cannot grow.
        let outOfSpace = code & 0xff == SQLITE_IOERR && [ENOSPC, EDQUOT].contains(sqlite3_system_errno(handle))
        let cause = outOfSpace ? .diskFull : StoreError.Cause(sqliteCode: code)
        throw StoreError(cause: cause, path: path, detail: String(cString: sqlite3_errmsg(handle)))
    }
}
