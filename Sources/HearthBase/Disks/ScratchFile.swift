import FoundationEssentials
import Glibc

/// A file without a name, which the system removes with its last reader, even if the hub is killed.
package final class ScratchFile: Sendable {
    private let descriptor: Int32
    private let disk: Disk

    package static func make(in folder: String) async throws -> ScratchFile {
        let disk = Disk.holding(folder)
        return try await disk.run { try ScratchFile(in: folder, on: disk) }
    }

    private init(in folder: String, on disk: Disk) throws {
        try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
        let path = folder.appending(component: [UInt8].random(count: 8).hex)
        let descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
        guard descriptor >= 0 else { throw Failure(errno: errno, doing: "make a file in \(folder)") }
        unlink(path)
        self.descriptor = descriptor
        self.disk = disk
    }

    deinit { disk.runLater { [descriptor] in close(descriptor) } }

    package func append(_ bytes: [UInt8]) async throws {
        try await disk.run { [self] in
            guard writeAll(bytes, to: descriptor) else { throw Failure(errno: errno, doing: "write to the cache") }
        }
    }

    /// What has been written so far.
    package func opened() async throws -> OpenFile {
        try await disk.run { [self] in
            try OpenFile(taking: fcntl(descriptor, F_DUPFD_CLOEXEC, 0), named: "A file in the cache")
        }
    }
}
