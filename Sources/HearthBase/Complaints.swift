/// Decides which complaints are written. Of each topic the first few are, and the rest are counted for as long as they
/// keep coming, over periods that grow ever longer.
struct Complaints {
    enum Verdict: Equatable {
        /// With a period, this one has opened it, and `endPeriod` is due after it.
        case write(opening: Duration?)
        case count
    }

    private struct Topic {
        var written = 0
        var period = Complaints.firstPeriod
        var cameInPeriod = false
        var counted = 0
        var latest = ""
    }

    static let mostWritten = 10
    private static let firstPeriod = Duration.seconds(10)
    private static let longestPeriod = Duration.seconds(3600)

    private var topics: [String: Topic] = [:]

    var openTopics: [String] { Array(topics.keys) }

    mutating func add(_ message: String, about name: String) -> Verdict {
        let isNew = topics[name] == nil
        var topic = topics[name] ?? Topic()
        defer { topics[name] = topic }
        topic.cameInPeriod = true
        guard topic.written >= Self.mostWritten else {
            topic.written += 1
            return .write(opening: isNew ? topic.period : nil)
        }
        topic.counted += 1
        topic.latest = message
        return .count
    }

    /// The line that sums up a period, and the next period. A topic is forgotten after a period without complaints.
    mutating func endPeriod(of name: String) -> (summary: String?, next: Duration?) {
        guard let topic = topics.removeValue(forKey: name), topic.cameInPeriod else { return (nil, nil) }
        let next = min(topic.period * 4, Self.longestPeriod)
        topics[name] = Topic(written: topic.written, period: next)
        return (topic.counted > 0 ? "\(topic.counted) more like this: \(topic.latest)" : nil, next)
    }
}
