import HearthBase

/// The "CD 2" or "(Disc 2 of 3)" with which an album's title or folder may end.
struct DiscLabel: Equatable {
    let number: Int
    /// What comes before the label; empty if the name is nothing else.
    let rest: String
}

extension DiscLabel {
    init?(ending name: String) {
        var bytes = Substring(name).utf8
        func drop(while isDropped: (UInt8) -> Bool) -> Substring.UTF8View {
            let whole = bytes
            while let last = bytes.last, isDropped(last) { bytes = bytes.dropLast() }
            return whole[bytes.endIndex...]
        }
        func dropNumberAndWord() -> (number: Int?, word: String) {
            let digits = drop(while: \.isDigit)
            guard let number = Int(Substring(digits)) else { return (nil, "") }
            _ = drop { " _-.".utf8.contains($0) }
            return (number, Substring(drop { ($0 | 0x20) >= 0x61 && ($0 | 0x20) <= 0x7A }).lowercased())
        }
        _ = drop { $0 == UInt8(ascii: ")") || $0 == UInt8(ascii: "]") }
        var label = dropNumberAndWord()
        if label.word == "of" {
            _ = drop { $0 == UInt8(ascii: " ") }
            label = dropNumberAndWord()
        }
        guard let number = label.number, number < 1000, ["cd", "disc", "disk"].contains(label.word) else { return nil }
        _ = drop { " _-,:([".utf8.contains($0) }
        self.init(number: number, rest: String(Substring(bytes)))
    }
}
