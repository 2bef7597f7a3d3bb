/// Puts 10 ms audio packets back in order, and holds just enough of them to ride out the network's unevenness.
///
/// The sound card's clock drives it: each call of `next()` yields one packet's worth of time.
package struct JitterBuffer: Sendable {
    package enum Step: Equatable, Sendable {
        /// Play the packet, made longer or shorter by a sample or two to follow the sender's clock.
        case play([UInt8], stretch: Int)
        /// The packet is lost or late: have the decoder invent it.
        case conceal
        case silence
    }

    /// How many packets are held. It starts at the least, and grows each time one comes too late.
    private static let depths = 8...40
    /// Concealment sounds wrong beyond this many packets in a row.
    private static let longestConcealment = 12
    /// A bound on memory when the sound card stops asking.
    private static let capacity = 200
    /// The depth is averaged over about this many packets, so that jitter is not taken for drift.
    private static let smoothing = 100.0
    /// After this many packets with none late, a minute, the buffer tries being one packet shorter.
    private static let calmPeriod = 6000

    private var packets: [Int: [UInt8]] = [:]
    private var newest = Int.min
    /// The number of the next packet to play; nil while filling.
    private var cursor: Int?
    private var starvedFor = 0
    private var calmFor = 0
    private var target = depths.lowerBound
    /// The mean number of packets waiting, which is the delay that this buffer adds.
    package private(set) var meanDepth = Double(depths.lowerBound)

    package init() {}

    package mutating func insert(_ payload: [UInt8], number: Int) {
        if let cursor, number < cursor { return deepen() }
        packets[number] = payload
        newest = max(newest, number)
        if packets.count > Self.capacity { skipToTarget() }
    }

    package mutating func next() -> Step {
        if cursor == nil, packets.count >= target { skipToTarget() }
        guard let waiting = cursor.map({ newest - $0 + 1 }) else { return .silence }
        guard waiting > 0 else { return starve() }
        if starvedFor > 0 { deepen() }
        starvedFor = 0
        // After a stall, catching up by stretching would leave the sound behind the picture for minutes.
        if waiting > target + Self.depths.upperBound || meanDepth > Double(target + 6) { skipToTarget() }
        return advance()
    }

    private mutating func advance() -> Step {
        guard let number = cursor else { return .silence }
        cursor = number + 1
        meanDepth += (Double(newest - number + 1) - meanDepth) / Self.smoothing
        calmFor += 1
        if calmFor >= Self.calmPeriod {
            target = max(target - 1, Self.depths.lowerBound)
            calmFor = 0
        }
        guard let payload = packets.removeValue(forKey: number) else { return .conceal }
        let shortfall = Int((Double(target) - meanDepth).rounded(.towardZero))
        return .play(payload, stretch: min(max(shortfall, -2), 2))
    }

    /// Nothing newer has come, so the packet may only be late: wait for it without moving on.
    private mutating func starve() -> Step {
        starvedFor += 1
        guard starvedFor > Self.longestConcealment else { return .conceal }
        cursor = nil
        starvedFor = 0
        return .silence
    }

    private mutating func deepen() {
        target = min(target + 1, Self.depths.upperBound)
        calmFor = 0
    }

    private mutating func skipToTarget() {
        let first = max(newest - target + 1, cursor ?? .min)
        packets = packets.filter { $0.key >= first }
        cursor = first
        meanDepth = Double(target)
    }
}
