import HearthBase

/// Rows as lines with their columns aligned. Cells are made safe for a terminal.
func table(_ rows: [[String]]) -> [String] {
    let cells = rows.map { $0.map(\.printable) }
    var widths: [Int: Int] = [:]
    for row in cells {
        for (column, cell) in row.enumerated() { widths[column] = max(widths[column] ?? 0, cell.count) }
    }
    return cells.map { row in
        var line = row.enumerated().map { $1 + String(repeating: " ", count: (widths[$0] ?? 0) - $1.count + 2) }
            .joined()
        while line.last == " " { line.removeLast() }
        return line
    }
}
