import Glibc
import Synchronization

/// Progress and trouble, on standard error. Each message is one line, whatever a device put in it.
package enum Log {
    private static let verbose = Atomic(false)
    private static let noted = Mutex<Set<String>>([])

    package static var isVerbose: Bool {
        get { verbose.load(ordering: .relaxed) }
        set { verbose.store(newValue, ordering: .relaxed) }
    }

    /// Something that the owner should know.
    package static func note(_ message: String) { writeAll(message.printable + "\n", to: STDERR_FILENO) }

    /// A note about something that may happen again and again. Its repeats are details, and so is every such note
    /// after the first 256.
    package static func noteOnce(_ message: String) {
        let isNew = noted.withLock { $0.count < 256 && $0.insert(message).inserted }
        if isNew { note(message) } else { detail(message) }
    }

    /// Something shown only with `--verbose`.
    package static func detail(_ message: @autoclosure () -> String) {
        if isVerbose { note(message()) }
    }
}

/// Writes text to a blocking descriptor, unbuffered. False if its reader has gone.
@discardableResult
package func writeAll(_ text: String, to descriptor: Int32) -> Bool {
    var rest = Array(text.utf8)[...]
    while !rest.isEmpty {
        let count = rest.withUnsafeBytes { write(descriptor, $0.baseAddress, $0.count) }
        if count < 0, errno != EINTR { return false }
        rest = rest.dropFirst(max(count, 0))
    }
    return true
}
