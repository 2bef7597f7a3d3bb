import HearthBase

/// SplitMix64: the same numbers on every run, so that a property test that fails can be repeated.
package struct SeededGenerator: RandomNumberGenerator {
    private var state: UInt64

    package init(seed: UInt64) { state = seed }

    package mutating func next() -> UInt64 {
        state &+= 0x9E37_79B9_7F4A_7C15
        var mixed = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
        mixed = (mixed ^ mixed >> 27) &* 0x94D0_49BB_1331_11EB
        return mixed ^ mixed >> 31
    }
}

/// Damaged copies of a valid input: bytes changed, left out, repeated or cut off.
package func mutations(of original: [UInt8], count: Int = 1_000, seed: UInt64 = 1) -> [[UInt8]] {
    var random = SeededGenerator(seed: seed)
    return (0..<count).map { _ in
        var bytes = original
        for _ in 0..<Int.random(in: 1...4, using: &random) {
            guard let index = bytes.indices.randomElement(using: &random) else { break }
            switch random.next() % 6 {
            case 0: bytes.remove(at: index)
            case 1: bytes.removeSubrange(index...)
            case 2: bytes.insert(contentsOf: bytes[index...].prefix(8), at: index)
            case 3: bytes[index] = Bool.random(using: &random) ? 0 : 0xFF
            default: bytes[index] = .random(in: 0...255, using: &random)
            }
        }
        return bytes
    }
}

extension [UInt8] {
    /// Bytes written in hexadecimal, with any spacing.
    package init(hex text: String) {
        let digits = text.compactMap(\.hexDigitValue)
        self = stride(from: 1, to: digits.count, by: 2).map { UInt8(digits[$0 - 1] << 4 | digits[$0]) }
    }
}
