import FoundationEssentials
import Glibc

/// A database's place on disk, with the write-ahead log and shared-memory files that SQLite keeps beside it.
struct DatabaseFile {
    private static let suffixes = ["-wal", "-shm", ""]

    let path: String

    /// Runs `body` while no other process is opening or replacing a database in the same folder.
    func whileLocked<T>(_ body: () throws -> T) throws -> T {
        let folder = URL(filePath: path).deletingLastPathComponent().path
        // A folder that cannot be made is reported by opening it.
        try? FileManager.default.createDirectory(
            atPath: folder, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
        let descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
        guard descriptor >= 0 else { throw failure() }
        defer {
            flock(descriptor, LOCK_UN)  // A child between fork and exec may still hold a copy of the descriptor.
            close(descriptor)
        }
        while flock(descriptor, LOCK_EX) != 0, errno == EINTR {}
        return try body()
    }

    /// Makes the file, readable by its owner alone, or checks that the one there can be read and written.
    func ensureUsable() throws {
        // An existing file is never opened here: closing any descriptor of it would drop SQLite's locks.
        if mknod(path, S_IFREG | 0o600, 0) == 0 { return }
        guard errno == EEXIST, access(path, R_OK | W_OK) == 0 else { throw failure() }
    }

    /// Renames the files to a name that is not taken, and returns it.
    func setAside() throws -> String {
        var number = 1
        while access("\(path).damaged-\(number)", F_OK) == 0 { number += 1 }
        let kept = "\(path).damaged-\(number)"
        for suffix in Self.suffixes where rename(path + suffix, kept + suffix) != 0 && errno != ENOENT {
            throw failure()
        }
        return kept
    }

    func remove() throws {
        for suffix in Self.suffixes where unlink(path + suffix) != 0 && errno != ENOENT { throw failure() }
    }

    /// Forces committed transactions to the disk, so that they outlive a power cut too.
    func flushLog() {
        let descriptor = open(path + "-wal", O_RDONLY | O_CLOEXEC)
        guard descriptor >= 0 else { return }
        fdatasync(descriptor)
        close(descriptor)
    }

    private func failure() -> StoreError {
        let code = errno
        let cause: StoreError.Cause = [ENOSPC, EDQUOT].contains(code) ? .diskFull : .inaccessible
        return StoreError(cause: cause, path: path, detail: String(cString: strerror(code)))
    }
}
