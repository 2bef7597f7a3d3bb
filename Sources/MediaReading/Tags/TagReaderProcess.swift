import Glibc
import HearthBase

/// The child's side of tag reading: this same executable, started with a hidden argument.
package enum TagReaderProcess {
    private static let role = ChildRole(argument: "--read-tags")

    /// How to start a reader, or nil in a program, such as a test, that never called `runIfRequested`.
    static var command: [String]? { role.command }

    /// Call it first in `main`. In a reader it answers requests until its input ends, and does not return.
    package static func runIfRequested() {
        role.offer()
        guard role.isRequested else { return }
        // Playback and browsing come before a scan.
        nice(10)
        var line: UnsafeMutablePointer<CChar>?
        var capacity: Int = 0
        var reply: [UInt8] = []
        var parser = MediaParser()
        guard let input = fdopen(STDIN_FILENO, "r") else { exit(1) }
        func nextField() -> String? {
            getdelim(&line, &capacity, 0, input) > 0 ? line.map { String(cString: $0) } : nil
        }
        while let path = nextField() {
            if path.isEmpty {
                alarm(0)
                guard writeAll(String(decoding: reply, as: UTF8.self), to: STDOUT_FILENO) else { break }
                reply.removeAll(keepingCapacity: true)
            } else {
                // Ends a reader that is stuck in a file after its hub was killed.
                if reply.isEmpty { alarm(60) }
                guard let form = nextField(), let encoding = nextField() else { break }
                ReadingCodec.append(
                    parser.read(ReadingRequest(path: path, form: form, encoding: encoding)), to: &reply)
            }
        }
        _exit(0)
    }
}
