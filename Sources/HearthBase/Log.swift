import Glibc
import Synchronization

/// Progress and trouble, on standard error. Each message is one line, whatever a device put in it.
package enum Log {
    private static let verbose = Atomic(false)
    private static let noted = Mutex<Set<String>>([])
    private static let complaints = Mutex(Complaints())
    private static let longestComplaint = 2_000

    package static var isVerbose: Bool {
        get { verbose.load(ordering: .relaxed) }
        set { verbose.store(newValue, ordering: .relaxed) }
    }

    /// Something that the owner should know.
    package static func note(_ message: String) { writeAll(message.printable + "\n", to: STDERR_FILENO) }

    /// Trouble that others can cause again and again. Each place in the source says it a few times, and then counts.
    package static func complain(_ message: String, file: String = #fileID, line: Int = #line) {
        guard !isVerbose else { return note(message) }
        let topic = "\(file):\(line)"
        let message = String(message.prefix(longestComplaint))
        guard case .write(let period) = complaints.withLock({ $0.add(message, about: topic) }) else { return }
        note(message)
        if let period { after(period) { endPeriod(of: topic) } }
    }

    /// A complaint whose very words are worth saying only once. Its repeats are details, and so is every such
    /// complaint after the first 256.
    package static func noteOnce(_ message: String, file: String = #fileID, line: Int = #line) {
        let isNew = noted.withLock { $0.count < 256 && $0.insert(message).inserted }
        if isNew { complain(message, file: file, line: line) } else { detail(message) }
    }

    /// Writes the counts that are still to come. Call it before the process ends.
    package static func flush() {
        for topic in complaints.withLock({ $0.openTopics }) { endPeriod(of: topic) }
    }

    private static func endPeriod(of topic: String) {
        let (summary, next) = complaints.withLock { $0.endPeriod(of: topic) }
        if let summary { note(summary) }
        if let next { after(next) { endPeriod(of: topic) } }
    }

    /// Something shown only with `--verbose`.
    package static func detail(_ message: @autoclosure () -> String) {
        if isVerbose { note(message()) }
    }
}
