import FoundationEssentials
import Glibc
import HearthBase
import HearthStore
import HubCore
import HubLocal

/// Puts a backup in place of a folder's state, in two steps.
///
/// `prepare` unpacks and checks it beside the state, which may be in use. `finish` exchanges the two while no hub has
/// the state open, and goes on where it was if it was cut off.
package struct Restoration: Sendable {
    package struct Outcome: Message {
        package let hub: String
        package let created: Date
        /// Where the state that was replaced is kept. Nil if there was none.
        package let formerState: String?
        /// The shared folders that this machine lacks.
        package let missingFolders: [String]
    }

    private static let formerName = "before-restore-"
    private static let parts = [HomeAuthority.folderName, Core.storeFile]

    private let folders: Folders
    private var state: String { folders.state }
    /// It exists only between the two steps, and is whole.
    private var prepared: String { state + "/restoring" }

    package init(_ folders: Folders) { self.folders = folders }

    package var isUnfinished: Bool { Self.exists(prepared) }

    /// It blocks.
    func prepare(_ backup: Backup) throws -> Outcome {
        let draft = "\(prepared)-\([UInt8].random(count: 4).hex)"
        try Self.makeFolder(draft)
        // It is left only by a failure, which is the thing to report.
        defer { try? FileManager.default.removeItem(atPath: draft) }
        try Self.unpack(backup, into: draft)
        let shared = try Self.sharedFolders(inStateAt: draft)

        let former = formerFolder(numbered: formerCount + 1)
        try Self.makeFolder(former)
        try Self.move(draft, to: prepared)
        let formerState = Self.parts.contains { Self.exists("\(state)/\($0)") } ? former : nil
        return Outcome(
            hub: backup.hub, created: backup.created, formerState: formerState,
            missingFolders: shared.filter { $0.realPath == nil })
    }

    /// Keeps other hubs from the state, and finishes a restoration that is between its two steps.
    package func lockState() throws -> StateLock {
        let lock = try StateLock(folders)
        try finish()
        return lock
    }

    /// Takes both steps, for a state that no hub has open. It blocks.
    package func restore(_ backup: Backup) throws -> Outcome {
        let lock = try lockState()
        defer { lock.release() }
        let outcome = try prepare(backup)
        try finish()
        return outcome
    }

    /// Does nothing unless a backup was prepared.
    private func finish() throws {
        guard isUnfinished else { return }
        let former = formerFolder(numbered: formerCount)
        for name in Self.parts where Self.exists("\(prepared)/\(name)") {
            for file in [name + "-wal", name + "-shm", name] where Self.exists("\(state)/\(file)") {
                try Self.move("\(state)/\(file)", to: "\(former)/\(file)")
            }
            try Self.move("\(prepared)/\(name)", to: "\(state)/\(name)")
        }
        try FileManager.default.removeItem(atPath: prepared)
        // This removes it only if there was nothing to keep.
        rmdir(former)
    }

    private func formerFolder(numbered number: Int) -> String { "\(state)/\(Self.formerName)\(number)" }

    /// The highest number among those that are kept.
    private var formerCount: Int {
        // A folder that cannot be listed fails the next step too.
        let names = (try? FileManager.default.contentsOfDirectory(atPath: state)) ?? []
        let numbers = names.filter { $0.hasPrefix(Self.formerName) }.map { $0.dropFirst(Self.formerName.count) }
        return Int(numbers.compactMap { UInt16($0) }.max() ?? 0)
    }

    private static func unpack(_ backup: Backup, into folder: String) throws {
        func bytes(of base64: String) throws -> [UInt8] {
            guard let bytes = [UInt8](base64: base64), !bytes.isEmpty else { throw Backup.damaged }
            return bytes
        }
        try PrivateFile.write(bytes(of: backup.database), to: "\(folder)/\(Core.storeFile)")
        try makeFolder("\(folder)/\(HomeAuthority.folderName)")
        // The backup's own names never make a path.
        for name in HomeAuthority.files {
            guard let text = backup.certificates[name], !text.isEmpty else { continue }
            try PrivateFile.write(bytes(of: text), to: "\(folder)/\(HomeAuthority.folderName)/\(name)")
        }
    }

    /// Opening the state checks it. It is closed again on return, which leaves it in one file.
    private static func sharedFolders(inStateAt folder: String) throws -> [String] {
        do {
            let store = try Core.openStore(in: folder)
            guard store.recoveryNotice == nil else { throw Backup.damaged }
            return try MediaServer.sharedFolders(in: store)
        } catch let error as StoreError where error.cause == .newer {
            throw Backup.newer
        }
    }

    private static func exists(_ path: String) -> Bool { access(path, F_OK) == 0 }

    private static func makeFolder(_ path: String) throws {
        guard mkdir(path, 0o700) == 0 else { throw Failure(errno: errno, doing: "make \(path)") }
    }

    private static func move(_ path: String, to target: String) throws {
        guard rename(path, target) == 0 else { throw Failure(errno: errno, doing: "move \(path) to \(target)") }
    }
}
