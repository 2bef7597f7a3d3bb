import FoundationEssentials
import Glibc

/// A file without a name, which the system removes with its last reader, even if the hub is killed.
package final class ScratchFile: Sendable {
    private let descriptor: Int32

    package init(in folder: String) throws {
        try FileManager.default.createDirectory(atPath: folder, withIntermediateDirectories: true)
        let path = folder.appending(component: [UInt8].random(count: 8).hex)
        descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
        guard descriptor >= 0 else { throw Failure(errno: errno, doing: "make a file in \(folder)") }
        unlink(path)
    }

    deinit { close(descriptor) }

    /// It blocks on the disk.
    package func append(_ bytes: [UInt8]) throws(Failure) {
        var rest = bytes[...]
        while !rest.isEmpty {
            let count = rest.withUnsafeBytes { write(descriptor, $0.baseAddress, $0.count) }
            if count < 0, errno != EINTR { throw Failure(errno: errno, doing: "write to the cache") }
            rest = rest.dropFirst(max(count, 0))
        }
    }

    /// What has been written so far.
    package func opened() throws(Failure) -> OpenFile {
        try OpenFile(taking: fcntl(descriptor, F_DUPFD_CLOEXEC, 0), named: "A file in the cache")
    }
}
