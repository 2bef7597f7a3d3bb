import CQREncode

/// A QR code, from libqrencode.
package struct QRCode {
    /// A row a string, `1` for dark and `0` for light, without the quiet border.
    package let rows: [String]

    package init(rows: [String]) { self.rows = rows }

    package init(_ text: String) {
        guard let code = QRcode_encodeString(text, 0, QR_ECLEVEL_L, QR_MODE_8, 1) else {
            rows = []
            return
        }
        defer { QRcode_free(code) }
        let width = Int(code.pointee.width)
        rows = (0..<width).map { y in String((0..<width).map { code.pointee.data[y * width + $0] & 1 == 1 ? "1" : "0" })
        }
    }

    /// Two rows to a line, in black on white whatever the terminal's own colours.
    package var forTerminal: String {
        let cells = rows.map { $0.map { $0 == "1" } }
        func isDark(_ x: Int, _ y: Int) -> Bool {
            cells.indices.contains(y) && cells[y].indices.contains(x) && cells[y][x]
        }
        return stride(from: -2, to: cells.count + 2, by: 2).map { y in
            let line = (-2..<cells.count + 2).map { x in
                [" ", "▄", "▀", "█"][(isDark(x, y) ? 2 : 0) + (isDark(x, y + 1) ? 1 : 0)]
            }
            return "\u{1B}[30;107m\(line.joined())\u{1B}[0m"
        }.joined(separator: "\n")
    }
}
