import HearthBase

/// The "CD 2" or "(Disc 2 of 3)" with which an album's title or folder may end.
package struct DiscLabel: Equatable {
    package let number: Int
    /// What comes before the label; empty if the name is nothing else.
    package let rest: String
}

extension DiscLabel {
    package init?(ending name: String) {
        guard let last = name.utf8.last, last.isDigit || ")]".utf8.contains(last) else { return nil }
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

extension DiscLabel {
    private static let words = ["cd", "disc", "disk", "disque", "disco", "side", "seite"]
    static let numberWords = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    private static let romanNumbers = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]

    /// A folder's name may also begin with the label, as in "CD1 - Live", "Disc Two" or "Side B".
    package init?(folder name: String) {
        guard let label = DiscLabel(ending: name) ?? DiscLabel(beginning: name) else { return nil }
        self = label
    }

    /// The path that all discs of a set share: the folder above, or this one without its label.
    package static func home(of folder: String) -> String {
        guard let label = DiscLabel(folder: folder.fileName) else { return folder }
        return label.rest.isEmpty ? folder.parentFolder : folder.parentFolder.appending(component: label.rest)
    }

    private init?(beginning name: String) {
        let lower = name.lowercasedASCII
        guard let word = Self.words.last(where: lower.hasPrefix) else { return nil }
        let rest = lower.dropFirst(word.count)
        let label = rest.drop(while: " _-.".contains)
        let digits = label.prefix(while: \.isNumber)
        let spelt = label.count < rest.count ? String(label.prefix(while: \.isLetter)) : ""
        let side = word.hasPrefix("s") && spelt.count == 1 ? Array("abcdefgh").firstIndex(of: Character(spelt)) : nil
        let place = side ?? Self.numberWords.firstIndex(of: spelt) ?? Self.romanNumbers.firstIndex(of: spelt)
        guard let number = Int(digits) ?? place.map({ $0 + 1 }), number < 100 else { return nil }
        self.init(number: number, rest: "")
    }
}
