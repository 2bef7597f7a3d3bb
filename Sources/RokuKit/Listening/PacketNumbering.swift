import HearthBase

/// Turns RTP's 16-bit sequence numbers, which wrap every 11 minutes, into numbers that never do.
package struct PacketNumbering: Sendable {
    /// A step beyond these is a stream that started again, not loss or reordering.
    private static let plausibleSteps = -100...1000

    private var newest: (sequence: UInt16, number: Int)?

    package init() {}

    package mutating func number(for sequence: UInt16) -> Int {
        guard let (newestSequence, newestNumber) = newest else {
            newest = (sequence, 0)
            return 0
        }
        let step = sequence.steps(after: newestSequence)
        let number = newestNumber + (Self.plausibleSteps.contains(step) ? step : 1)
        if number > newestNumber { newest = (sequence, number) }
        return number
    }
}
