import CMalloc
import HearthBase
import HearthStore
import Synchronization

/// The index's file, with a connection each for queries, the scanner's reading and its writing, so that none waits.
final class Index: Sendable {
    private static let idleTime = Duration.milliseconds(500)

    /// Fires when a query meets damage. The scanner answers by calling `rebuild`.
    let damage = Broadcast<Void>()

    private let path: String
    private let reader = Mutex<Store?>(nil)
    private let inspector = Mutex<Store?>(nil)
    private let writer = Mutex<Store?>(nil)
    /// When the last query ran. Nil once its memory has been given back.
    private let lastRead = Mutex<ContinuousClock.Instant?>(nil)

    init(path: String) { self.path = path }

    func read<Value: Sendable>(_ body: (Database) throws -> Value) throws -> Value {
        defer { if lastRead.withLock({ exchange(&$0, with: .now) }) == nil { restWhenIdle() } }
        do {
            return try reader.withLock { try store(in: &$0, cacheMegabytes: 4).read(body) }
        } catch let error as StoreError where error.cause == .damaged {
            damage.send(())
            throw Failure(
                .system, "The library's index is damaged and is being rebuilt.", hint: "Try again in a moment.")
        }
    }

    /// Reads for the scanner, which deals with damage itself.
    func inspect<Value: Sendable>(_ body: (Database) throws -> Value) throws -> Value {
        try inspector.withLock { try store(in: &$0, cacheMegabytes: 2).read(body) }
    }

    func write<Value: Sendable>(_ body: (Database) throws -> Value) throws -> Value {
        try writer.withLock { try store(in: &$0, cacheMegabytes: 32).write(body) }
    }

    /// Empties the write-ahead log and gives back the memory that a scan used.
    func rest() {
        // This only saves memory, and the next read reports any trouble.
        try? inspect { try $0.execute("PRAGMA shrink_memory") }
        do {
            try writer.withLock {
                try $0?.read { try $0.execute("PRAGMA wal_checkpoint(TRUNCATE); PRAGMA shrink_memory") }
            }
        } catch {
            Log.detail("The index's write-ahead log was not emptied. \(Failure(error))")
        }
        malloc_trim(0)
    }

    /// Most pages need no query, so the pages of the file that queries have read are not kept for long.
    private func restWhenIdle() {
        after(Self.idleTime) { [weak self] in
            guard let self else { return }
            let isIdle = lastRead.withLock { last in
                if last.map({ $0.duration(to: .now) >= Self.idleTime }) == true { last = nil }
                return last == nil
            }
            guard isIdle else { return restWhenIdle() }
            startThread(named: "index") {
                // This only saves memory, and the next read reports any trouble.
                try? self.reader.withLock { try $0?.read { try $0.execute("PRAGMA shrink_memory") } }
                malloc_trim(0)
            }
        }
    }

    /// Starts again from an empty file.
    func rebuild() throws {
        try writer.withLock { writer in
            try inspector.withLock { inspector in
                try reader.withLock { reader in
                    writer = nil
                    inspector = nil
                    reader = nil
                    try Store.discard(at: path)
                }
            }
        }
    }

    private func store(in slot: inout Store?, cacheMegabytes: Int) throws -> Store {
        if let slot { return slot }
        let store = try Store(path: path, contents: .rebuildable, schemas: [.index])
        if let notice = store.recoveryNotice { Log.note(notice) }
        // Copying the log into the file waits for the disk, so a scan does it seldom.
        try store.read {
            try $0.execute(
                "PRAGMA cache_size = -\(cacheMegabytes << 10); PRAGMA wal_autocheckpoint = 32000; PRAGMA temp_store = MEMORY"
            )
        }
        slot = store
        return store
    }
}
