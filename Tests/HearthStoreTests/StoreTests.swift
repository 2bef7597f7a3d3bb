import FoundationEssentials
import Glibc
import HearthStore
import TestSupport
import Testing

private let notes = Schema(component: "notes", migrations: ["create": "CREATE TABLE note (text TEXT UNIQUE)"])
private let laterNotes = Schema(
    component: "notes",
    migrations: ["create": "CREATE TABLE note (text TEXT UNIQUE)", "stars": "ALTER TABLE note ADD stars DEFAULT 3"])

struct StoreTests {
    let folder: TemporaryFolder
    let path: String

    init() throws {
        folder = try TemporaryFolder()
        path = folder.path + "/state/state.db"
    }

    private func fill(_ schema: Schema = notes, count: Int = 1) throws {
        try Store(path: path, schemas: [schema]).write { database in
            for number in 0..<count { try database.run("INSERT INTO note (text) VALUES (?)", "note \(number)") }
        }
    }

    private func texts(in store: Store) throws -> [String] {
        try store.read { try $0.rows("SELECT text FROM note ORDER BY rowid") { $0.text(0) } }
    }

    private func bytes(_ path: String) throws -> Data { try Data(contentsOf: URL(filePath: path)) }

    @Test func valuesComeBackAsBound() throws {
        let same = try Store(path: path).read { database in
            try database.row("SELECT ?, ?, ?, ?, ?, ?", Int.min, "a\0'é", [UInt8](), 1.5, String?.none, "") { row in
                [
                    row.int(0) == .min, row.text(1) == "a\0'é", row.blob(2) == [] && !row.isNull(2),
                    row.double(3) == 1.5, row.optionalText(4) == nil, row.optionalText(5) == "",
                ]
            }
        }
        #expect(same == Array(repeating: true, count: 6))
    }

    @Test func laterStepsRunOnceAndKeepRows() throws {
        try fill()
        _ = try Store(path: path, schemas: [laterNotes])
        let store = try Store(path: path)
        try store.migrate(laterNotes)
        #expect(try store.read { try $0.rows("SELECT stars FROM note") { $0.int(0) } } == [3])
    }

    @Test(arguments: [(laterNotes, 0), (notes, 1)]) func newerFileIsRefusedUnchanged(schema: Schema, format: Int) throws
    {
        try fill(schema)
        try Store(path: path, contents: .rebuildable).write { try $0.execute("PRAGMA user_version = \(format)") }
        let before = try bytes(path)
        let other = Schema(component: "other", migrations: ["create": "CREATE TABLE other (x)"])
        #expect(#expect(throws: StoreError.self) { try Store(path: path, schemas: [other, notes]) }?.cause == .newer)
        #expect(try bytes(path) == before)
    }

    @Test func folderInTheFilesPlaceIsRefused() throws {
        let inside = try folder.write("state/state.db/kept", [1])
        #expect(#expect(throws: StoreError.self) { try Store(path: path) }?.cause == .inaccessible)
        #expect(try bytes(inside) == Data([1]))
    }

    @Test(arguments: [0, 20_480]) func damagedStateIsKeptAside(offset: Int) throws {
        for round in 1...2 {
            try fill(count: 2000)
            var damaged = try bytes(path)
            damaged.replaceSubrange(offset..<offset + 4096, with: Data(repeating: 0x55, count: 4096))
            try damaged.write(to: URL(filePath: path))
            let store = try Store(path: path, schemas: [notes])
            #expect(store.recoveryNotice?.contains("state.db.damaged-\(round)") == true)
            #expect(try bytes(path + ".damaged-\(round)") == damaged)
            #expect(try texts(in: store) == [])
        }
    }

    @Test func damagedIndexIsReplaced() throws {
        try folder.write("state/state.db", Array(repeating: 7, count: 9000))
        let store = try Store(path: path, contents: .rebuildable, schemas: [notes])
        #expect(store.recoveryNotice?.contains("rebuilt") == true)
        #expect(try texts(in: store) == [])
        #expect(access(path + ".damaged-1", F_OK) != 0)
    }

    @Test(arguments: [
        ("INSERT INTO note VALUES ('note 0')", StoreError.Cause.constraint),
        ("PRAGMA max_page_count = 20; INSERT INTO note VALUES (zeroblob(1000000))", .diskFull),
    ])
    func failedWriteChangesNothing(script: String, cause: StoreError.Cause) throws {
        try fill()
        let store = try Store(path: path)
        let error = #expect(throws: StoreError.self) {
            try store.write { try $0.execute("INSERT INTO note VALUES ('lost'); " + script) }
        }
        #expect(error?.cause == cause)
        try store.write { try $0.run("INSERT INTO note VALUES ('next')") }
        #expect(try texts(in: store) == ["note 0", "next"])
    }

    @Test func connectionsShareAFile() async throws {
        try await withThrowingDiscardingTaskGroup { [path] group in
            for number in 0..<8 {
                group.addTask {
                    let store = try Store(path: path, schemas: [notes])
                    try store.write { try $0.run("INSERT INTO note VALUES (?)", number) }
                }
            }
        }
        #expect(try texts(in: Store(path: path)).count == 8)
    }
}
