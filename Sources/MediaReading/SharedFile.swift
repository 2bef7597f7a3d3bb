import Glibc
import HearthBase

extension OpenFile {
    package static func opening(shared path: String) async throws -> OpenFile {
        try await Disk.holding(path).run { try OpenFile(shared: path) }
    }

    /// Opens a file from the index, and refuses it if any part of its path has since become a link.
    ///
    /// The kernel is asked where the open descriptor leads, so there is no moment in which a link could be swapped in.
    package convenience init(shared path: String) throws(Failure) {
        let descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW)
        guard descriptor >= 0 else { throw Failure(errno: errno == ELOOP ? ENOENT : errno, doing: "open the file") }
        guard String(pathOfDescriptor: descriptor) == path else {
            close(descriptor)
            throw Failure(errno: ENOENT, doing: "open the file")
        }
        try self.init(taking: descriptor, named: "The file")
    }
}
