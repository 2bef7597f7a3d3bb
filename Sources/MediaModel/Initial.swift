/// Where the names that begin with one letter begin in a list.
package struct Initial: Codable, Equatable, Sendable {
    /// A capital, or `#` for digits and signs.
    package let letter: String
    /// From 0.
    package let index: Int

    /// The first place of each letter among folded names.
    package static func all(in names: some Sequence<String>) -> [Initial] {
        var seen = Set<String>()
        return names.enumerated().compactMap { index, name in
            let letter = name.first.flatMap { $0.isLetter ? $0.uppercased() : nil } ?? "#"
            return seen.insert(letter).inserted ? Initial(letter: letter, index: index) : nil
        }
    }
}
