import Glibc

/// A regular file that is open for reading, and is closed with its last owner.
///
/// Opening and reading block, so a task opens it with `opening` and reads it on its `disk`.
package final class OpenFile: Sendable {
    package let descriptor: Int32
    package let size: Int
    /// When it was last changed, in seconds since 1970.
    package let modified: Int
    private let identity: (device: UInt, inode: UInt)
    private let changed: timespec
    /// Nil unless it was opened on one of its disk's threads.
    private let openedOn = Disk.current

    /// The same for every opening of one file, until it is changed.
    package var version: String { "\(identity.device) \(identity.inode) \(size) \(changed.tv_sec).\(changed.tv_nsec)" }

    package var disk: Disk { openedOn ?? .holding(descriptor: descriptor) }

    package static func opening(_ path: String) async throws -> OpenFile {
        let real = try await path.resolvingLinks()
        return try await Disk.holding(real).run { try OpenFile(path: real) }
    }

    /// Takes over a descriptor that another process has opened, even when it throws.
    package static func adopting(_ descriptor: Int32) async throws -> OpenFile {
        let disk = Disk.holding(descriptor: descriptor)
        let file = Promise<OpenFile>()
        disk.runLater { file.resolve(Result { try OpenFile(taking: descriptor, named: "A file") }) }
        return try await disk.attend { try await file.value }
    }

    package convenience init(path: String) throws(Failure) {
        // Without O_NONBLOCK, opening a named pipe would wait for a writer.
        let descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)
        guard descriptor >= 0 else { throw Failure(errno: errno, doing: "open \(path)") }
        try self.init(taking: descriptor, named: path)
    }

    /// Takes over a descriptor, even when it throws.
    package init(taking descriptor: Int32, named name: String) throws(Failure) {
        var status = stat()
        guard fstat(descriptor, &status) == 0, status.st_mode & S_IFMT == S_IFREG else {
            close(descriptor)
            throw Failure(.invalid, "\(name) is not an ordinary file.")
        }
        _ = fcntl(descriptor, F_SETFL, 0)
        self.descriptor = descriptor
        size = status.st_size
        modified = status.st_mtim.tv_sec
        identity = (status.st_dev, status.st_ino)
        changed = status.st_ctim
    }

    /// Even closing waits for some disks.
    deinit {
        guard let openedOn, openedOn !== Disk.current else {
            close(descriptor)
            return
        }
        openedOn.runLater { [descriptor] in close(descriptor) }
    }

    package func isSameFile(as other: OpenFile) -> Bool { identity == other.identity }

    /// Up to `count` bytes from `offset`. It blocks on the disk.
    package func read(at offset: Int, count: Int) throws(Failure) -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: max(0, min(count, size - offset)))
        let length = pread(descriptor, &bytes, bytes.count, offset)
        guard length >= 0 else { throw Failure(errno: errno, doing: "read the file") }
        bytes.removeLast(bytes.count - length)
        return bytes
    }
}
