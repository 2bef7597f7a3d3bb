import HearthBase

/// A track's number as people write it: `3`, `03/12`, `2-05` with its disc, or `B2` on a record.
struct TrackPosition: Equatable {
    private static let numbers = 1...99_999

    let track: Int
    private var disc: Int?
    /// From 1 for side A.
    private var side: Int?

    init?(_ text: String) {
        let bytes = text.utf8.prefix { $0 != UInt8(ascii: "/") }
        if let plain = Int(Substring(bytes)), Self.numbers.contains(plain) {
            track = plain
            return
        }
        let letters = bytes.prefix { ($0 | 0x20) &- UInt8(ascii: "a") < 26 }
        let numbers = bytes.split { !$0.isDigit }.compactMap { Int(Substring($0)) }
        if let letter = letters.first, letters.count <= 2, letters.allSatisfy({ $0 == letter }) {
            // A single's second side may be called AA.
            side = Int((letter | 0x20) - UInt8(ascii: "a")) + letters.count
        } else if numbers.count == 2, letters.isEmpty, !bytes.contains(UInt8(ascii: " ")) {
            disc = Self.numbers.contains(numbers[0]) ? numbers[0] : nil
        }
        // A side with one track has no number.
        guard let number = disc == nil ? numbers.first ?? side.map({ _ in 1 }) : numbers.last,
            Self.numbers.contains(number)
        else { return nil }
        track = number
    }

    /// Each side of a record counts as a disc. Some sets begin each record with side A again.
    func disc(taggedAs tagged: Int?) -> Int? {
        guard let side else { return disc ?? tagged }
        return side <= 2 ? ((tagged ?? 1) - 1) * 2 + side : side
    }
}
