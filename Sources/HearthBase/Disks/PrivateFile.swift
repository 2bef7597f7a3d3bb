import Glibc

/// A file that holds keys.
package enum PrivateFile {
    /// The file is whole or as it was, and never readable by another user. It blocks.
    package static func write(_ bytes: [UInt8], to path: String) throws(Failure) {
        var draft = Array((path + ".XXXXXX").utf8CString)
        let file = mkstemp(&draft)
        guard file >= 0 else { throw Failure(errno: errno, doing: "write \(path)") }
        defer { close(file) }
        // A short write sets no error.
        errno = ENOSPC
        guard Glibc.write(file, bytes, bytes.count) == bytes.count, fsync(file) == 0, rename(draft, path) == 0 else {
            let failure = Failure(errno: errno, doing: "write \(path)")
            unlink(draft)
            throw failure
        }
    }
}
