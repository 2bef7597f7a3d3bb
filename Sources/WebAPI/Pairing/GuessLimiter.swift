import HearthBase
import HearthNet

/// Bounds wrong pairing codes: a few a minute from one address, and not many more from all together.
struct GuessLimiter {
    private static let window = Duration.seconds(60)
    private static let perAddress = 5
    private static let overall = 30

    private var misses: [(address: IPv4Address, at: Duration)] = []

    mutating func check(_ address: IPv4Address, at now: Duration) throws(Failure) {
        misses.removeAll { now - $0.at >= Self.window }
        guard misses.count < Self.overall, misses.count(where: { $0.address == address }) < Self.perAddress else {
            throw Failure(.tooFrequent, "Too many wrong codes were tried.", hint: "Wait a minute and try again.")
        }
    }

    mutating func missed(by address: IPv4Address, at now: Duration) { misses.append((address, now)) }
}
