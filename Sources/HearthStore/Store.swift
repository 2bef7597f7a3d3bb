import Dispatch
import Synchronization

/// A SQLite file that any thread, and several processes, may use at once.
///
/// Calls are synchronous, so an actor can change its memory and the file in one step. They are short, because a
/// commit only hands its pages to the kernel, which is enough to survive SIGKILL; the wait for the disk happens in
/// the background. Calls must not nest.
package final class Store: Sendable {
    package enum Contents: Sendable {
        /// What cannot be made again. It is checked when opened, and a damaged file is kept under another name.
        case userState
        /// An index of something else. A damaged file is deleted.
        case rebuildable
    }

    package let path: String
    /// What the user should be told if a damaged file was replaced by an empty one when this store was opened.
    package let recoveryNotice: String?

    private let contents: Contents
    private let connection: Mutex<Database>
    private let flushIsPending = Atomic(false)

    /// Opens the file, making it and its folder if need be, and brings `schemas` up to date.
    ///
    /// A file that is unreadable or from a newer version is refused with a `StoreError` and left as it was.
    package init(path: String, contents: Contents = .userState, schemas: [Schema] = []) throws {
        let file = DatabaseFile(path: path)
        recoveryNotice = try file.whileLocked {
            do {
                try Self.prepare(file, contents: contents, schemas: schemas)
                return nil
            } catch let error as StoreError where error.cause == .damaged {
                let notice = try Self.replace(file, contents: contents, because: error)
                try Self.prepare(file, contents: contents, schemas: schemas)
                return notice
            }
        }
        self.path = path
        self.contents = contents
        let database = try Database(path: path)
        try database.execute(
            "PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 8000000")
        connection = Mutex(database)
    }

    /// Deletes a rebuildable file in which damage came to light after it was opened.
    package static func discard(at path: String) throws {
        let file = DatabaseFile(path: path)
        try file.whileLocked(file.remove)
    }

    /// Brings one component's tables up to date. Each component calls it once, before it uses them.
    package func migrate(_ schema: Schema) throws {
        try connection.withLock { try schema.migrate($0, path: path) }
    }

    /// Runs queries against one consistent state of the file.
    package func read<T: Sendable>(_ body: (Database) throws -> T) throws -> T {
        try connection.withLock { try $0.transaction(writing: false, body) }
    }

    /// Makes changes, all or none. Once it returns they are safe from the death of the process.
    @discardableResult
    package func write<T: Sendable>(_ body: (Database) throws -> T) throws -> T {
        let result = try connection.withLock { try $0.transaction(writing: true, body) }
        if contents == .userState, !flushIsPending.exchange(true, ordering: .acquiringAndReleasing) {
            DispatchQueue.global(qos: .utility).async { [weak self, path] in
                self?.flushIsPending.store(false, ordering: .releasing)
                DatabaseFile(path: path).flushLog()
            }
        }
        return result
    }

    private static func prepare(_ file: DatabaseFile, contents: Contents, schemas: [Schema]) throws {
        try file.ensureUsable()
        let database = try Database(path: file.path)
        // Every check comes before the first change.
        // `user_version` stays 0 until a version changes the file in a way that no component's steps would show.
        if let format = try database.row("PRAGMA user_version", decode: { $0.int(0) }), format > 0 {
            throw StoreError(cause: .newer, path: file.path, detail: "its format is \(format)")
        }
        for schema in schemas { _ = try schema.appliedSteps(in: database, path: file.path) }
        if contents == .userState { try database.checkIntegrity() }
        try database.execute("PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL")
        for schema in schemas { try schema.migrate(database, path: file.path) }
    }

    private static func replace(_ file: DatabaseFile, contents: Contents, because error: StoreError) throws -> String {
        switch contents {
        case .userState:
            let kept = try file.setAside()
            return "\(file.path) was damaged (\(error.detail)). It is kept as \(kept), and a new one was started."
        case .rebuildable:
            try file.remove()
            return "\(file.path) was damaged (\(error.detail)) and is being rebuilt."
        }
    }
}
