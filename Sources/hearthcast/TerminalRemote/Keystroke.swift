/// Something typed at a terminal.
enum Keystroke: Hashable {
    case character(Character)
    case paste(String)
    case up, down, left, right, home, pageUp, pageDown, enter, backspace, escape, interrupt
}

/// Turns a terminal's bytes into keystrokes, wherever the reads happen to cut them.
struct KeystrokeReader {
    private static let escape: UInt8 = 0x1B
    private static let pasteEnd = Array("\u{1B}[201~".utf8)
    private static let sequences: [String: Keystroke] = [
        "A": .up, "B": .down, "C": .right, "D": .left, "H": .home, "1~": .home, "5~": .pageUp, "6~": .pageDown,
    ]
    private static let controls: [UInt8: Keystroke] = [
        0x03: .interrupt, 0x04: .interrupt, 0x08: .backspace, 0x7F: .backspace, 0x0A: .enter, 0x0D: .enter,
    ]

    private var pending: ArraySlice<UInt8> = []

    mutating func read(_ bytes: [UInt8]) -> [Keystroke] {
        pending += bytes
        var strokes: [Keystroke] = []
        while let (stroke, length) = next() {
            if let stroke { strokes.append(stroke) }
            pending = pending.dropFirst(length)
        }
        return strokes
    }

    /// Nil when more bytes are needed. A nil keystroke is a key that means nothing here.
    private func next() -> (Keystroke?, length: Int)? {
        guard let first = pending.first else { return nil }
        if first == Self.escape { return nextSequence() }
        if first < 0x20 || first == 0x7F { return (Self.controls[first], 1) }
        let length = max((~first).leadingZeroBitCount, 1)
        let body = pending.dropFirst().prefix(length - 1).prefix(while: UTF8.isContinuation)
        guard body.count == length - 1 || pending.count > body.count + 1 else { return nil }
        let text = String(validating: pending.prefix(body.count + 1), as: UTF8.self)
        return (text?.first.map(Keystroke.character), body.count + 1)
    }

    /// A terminal sends a sequence in one piece, so an escape with nothing after it is the key itself.
    private func nextSequence() -> (Keystroke?, length: Int)? {
        guard let kind = pending.dropFirst().first, "[O".utf8.contains(kind) else { return (.escape, 1) }
        let rest = pending.dropFirst(2)
        guard let end = rest.firstIndex(where: { !(0x20..<0x40).contains($0) }) else { return nil }
        let name = String(decoding: rest[...end], as: UTF8.self)
        guard name == "200~" else { return (Self.sequences[name], end + 1 - pending.startIndex) }
        guard let close = rest.firstRange(of: Self.pasteEnd) else { return nil }
        let text = String(decoding: rest[(end + 1)..<close.lowerBound], as: UTF8.self)
        return (.paste(text), close.upperBound - pending.startIndex)
    }
}
