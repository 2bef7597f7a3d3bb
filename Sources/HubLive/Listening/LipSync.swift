/// Decides how long the TV holds its picture back, so that it meets the sound in the listeners' ears.
struct LipSync {
    /// The adjustment that a user may make, in milliseconds.
    static let offsets = -1000...1000
    /// No client is known to ask a TV for much more than a second.
    static let longestDelay = 2000

    /// Stands in until a listener has measured itself.
    private static let assumedLatency = 150
    /// Each change makes the picture jump, and an error smaller than this cannot be seen.
    private static let tolerance = 20

    /// In milliseconds, added for what cannot be measured, such as Bluetooth headphones.
    var offset: Int
    private var followed: Int?

    init(offset: Int) { self.offset = offset }

    /// In milliseconds.
    var videoDelay: Int { min(max((followed ?? Self.assumedLatency) + offset, 0), Self.longestDelay) }

    /// What to tell the user of a player that is later than the picture can wait. Nil if it is not.
    func warning(for player: String, latency: Int) -> String? {
        func seconds(_ milliseconds: Int) -> String { "\((Double(milliseconds) / 100).rounded() / 10) s" }
        let lag = latency + offset - Self.longestDelay
        guard lag >= 50 else { return nil }
        return "\(player) plays \(seconds(latency + offset)) behind the TV, which can hold its picture back by only "
            + "\(Self.longestDelay / 1000) s, so the sound is \(seconds(lag)) late. A phone or another player may do better."
    }

    /// There is one picture for all listeners, and it follows the slowest.
    mutating func follow(latencies: [Int]) {
        guard let slowest = latencies.max() else { return }
        if followed.map({ abs($0 - slowest) > Self.tolerance }) ?? true { followed = slowest }
    }
}
