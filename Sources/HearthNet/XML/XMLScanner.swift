/// A cursor over the bytes of a damaged document. It only moves forward, so a repair takes time in proportion to
/// the document.
struct XMLScanner {
    private let bytes: [UInt8]
    private var index = 0

    init(_ bytes: [UInt8]) { self.bytes = bytes }

    var isAtEnd: Bool { index >= bytes.count }

    func isAt(_ text: String) -> Bool { bytes[index...].starts(with: text.utf8) }

    mutating func advance() { index = min(index + 1, bytes.count) }

    mutating func skip(_ text: String) -> Bool {
        guard isAt(text) else { return false }
        index += text.utf8.count
        return true
    }

    mutating func take(while belongs: (UInt8) -> Bool) -> ArraySlice<UInt8> {
        let taken = bytes[index...].prefix(while: belongs)
        index = taken.endIndex
        return taken
    }

    /// What comes before `terminator`, which is consumed too; all the rest if it never comes.
    mutating func take(through terminator: String) -> ArraySlice<UInt8> {
        let start = index
        while !isAtEnd, !isAt(terminator) { index += 1 }
        defer { _ = skip(terminator) }
        return bytes[start..<index]
    }

    /// An element's or attribute's name. Only ASCII counts: other bytes in a damaged tag are debris.
    mutating func name() -> String? {
        guard !isAtEnd, Self.startsName(bytes[index]) else { return nil }
        return String(decoding: take(while: Self.continuesName), as: UTF8.self)
    }

    /// The `="value"` after an attribute's name, still escaped.
    mutating func attributeValue() -> ArraySlice<UInt8>? {
        skipSpace()
        guard skip("=") else { return nil }
        skipSpace()
        guard isAt("\"") || isAt("'") else {
            let start = index
            while !isAtEnd, !Self.isSpace(bytes[index]), !isAt(">"), !isAt("/>") { index += 1 }
            return bytes[start..<index]
        }
        let quote = bytes[index]
        index += 1
        let start = index
        skipEmbeddedDocument()
        while !isAtEnd, bytes[index] != quote || !quoteEndsValue { index += 1 }
        defer { advance() }
        return bytes[start..<index]
    }

    /// Some renderers put a whole document into an attribute unescaped, quotes and all. It runs to its own end tag.
    private mutating func skipEmbeddedDocument() {
        var probe = self
        if probe.skip("<?xml") { _ = probe.take(through: "?>") } else if !probe.isAt("<") { return }
        probe.skipSpace()
        index = probe.index
        guard probe.skip("<"), let root = probe.name() else { return }
        let isDocument = probe.isAt(" xmlns") || root == "DIDL-Lite"
        guard isDocument else { return }
        while !isAtEndOfEmbeddedDocument, !skip("</\(root)>") { index += 1 }
    }

    private var isAtEndOfEmbeddedDocument: Bool { isAtEnd || isAt(">\"") || isAt(">'") }

    /// A quote closes a value only if the tag ends or another attribute follows; the one in `12" mix` does not.
    private var quoteEndsValue: Bool {
        var probe = self
        probe.advance()
        probe.skipSpace()
        let endsTag = probe.isAtEnd || probe.isAt(">") || probe.isAt("/>")
        if endsTag { return true }
        guard probe.name() != nil else { return false }
        repeat { probe.skipSpace() } while probe.name() != nil
        return probe.isAt("=")
    }

    mutating func skipDeclarationStart() -> Bool { skip("<?") || skip("<!") }

    private mutating func skipSpace() { _ = take(while: Self.isSpace) }

    private static func isSpace(_ byte: UInt8) -> Bool { byte <= 0x20 }

    private static func startsName(_ byte: UInt8) -> Bool {
        (UInt8(ascii: "a")...UInt8(ascii: "z")).contains(byte | 0x20) || byte == UInt8(ascii: "_")
    }

    private static func continuesName(_ byte: UInt8) -> Bool {
        startsName(byte) || (UInt8(ascii: "0")...UInt8(ascii: ":")).contains(byte) || byte == UInt8(ascii: "-")
            || byte == UInt8(ascii: ".")
    }
}
