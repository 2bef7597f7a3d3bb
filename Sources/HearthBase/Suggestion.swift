extension StringProtocol {
    /// The word that was most likely meant, if any is near enough to suggest.
    package func closest(among words: some Sequence<String>) -> String? {
        let typed = Array(lowercased().prefix(64))
        let scored = words.map { word in
            (
                word,
                typed.count > 2 && word.lowercased().starts(with: typed)
                    ? 1 : edits(from: typed, to: Array(word.lowercased().prefix(64)))
            )
        }
        return scored.filter { $0.1 <= Swift.max(1, typed.count / 3) }.min { $0.1 < $1.1 }?.0
    }

    /// The same word, as the hint of a failure.
    package func suggestion(among words: some Sequence<String>) -> String? {
        closest(among: words).map { "Did you mean \($0)?" }
    }
}

/// How many insertions, deletions, changes and swaps of neighbours turn one word into the other.
private func edits(from one: [Character], to other: [Character]) -> Int {
    var rows = [Array(0...other.count)]
    for (i, letter) in one.enumerated() {
        var row = [i + 1]
        for (j, target) in other.enumerated() {
            var best = min(rows[i][j + 1] + 1, row[j] + 1, rows[i][j] + (letter == target ? 0 : 1))
            let isSwap = i > 0 && j > 0 && letter == other[j - 1] && one[i - 1] == target
            if isSwap { best = min(best, rows[i - 1][j - 1] + 1) }
            row.append(best)
        }
        rows.append(row)
    }
    return rows[one.count][other.count]
}
