/// Names as the Home app takes them. Any other can stop an accessory from being added.
enum HomeName {
    static let mostBytes = 64
    /// Leaves room for a number.
    private static let mostCleanedBytes = 56

    /// Letters, digits, spaces and apostrophes, with a letter or a digit at each end. Nil if nothing is left.
    static func cleaned(_ name: String) -> String? {
        let spelt = name.prefix(4 * mostBytes).replacing("+", with: " Plus ").replacing("&", with: " and ")
        let words = spelt.replacing("’", with: "'").split { !isPlain($0) && $0 != "'" }
        var cleaned = String(words.joined(separator: " ").drop { !isPlain($0) })
        while let last = cleaned.last, cleaned.utf8.count > mostCleanedBytes || !isPlain(last) { cleaned.removeLast() }
        return cleaned.isEmpty ? nil : cleaned
    }

    /// Each cleaned, and numbered where it would be the same as an earlier one.
    static func distinct(_ names: [String]) -> [String] {
        var taken: Set<String> = []
        return names.map { name in
            let stem = cleaned(name) ?? "Input"
            var candidate = stem
            var number = 1
            while !taken.insert(candidate.lowercased()).inserted {
                number += 1
                candidate = "\(stem) \(number)"
            }
            return candidate
        }
    }

    private static func isPlain(_ character: Character) -> Bool {
        character.isLetter || character.unicodeScalars.allSatisfy { $0.properties.numericType == .decimal }
    }
}
