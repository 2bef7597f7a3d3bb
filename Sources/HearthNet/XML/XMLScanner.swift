/// A cursor over the bytes of a damaged document. It only moves forward, so a repair takes time in proportion to
/// the document.
struct XMLScanner {
    private let bytes: [UInt8]
    private var index = 0

    init(_ bytes: [UInt8]) { self.bytes = bytes }

    var isAtEnd: Bool { index >= bytes.count }

    func isAt(_ markup: StaticString) -> Bool {
        let count = markup.utf8CodeUnitCount
        guard count <= bytes.count - index else { return false }
        var offset = 0
        while offset < count, bytes[index + offset] == markup.utf8Start[offset] { offset += 1 }
        return offset == count
    }

    mutating func advance() { index = min(index + 1, bytes.count) }

    mutating func skip(_ markup: StaticString) -> Bool {
        guard isAt(markup) else { return false }
        index += markup.utf8CodeUnitCount
        return true
    }

    mutating func take(while belongs: (UInt8) -> Bool) -> ArraySlice<UInt8> {
        let start = index
        skip(while: belongs)
        return bytes[start..<index]
    }

    /// What comes before `terminator`, which is consumed too; all the rest if it never comes.
    mutating func take(through terminator: StaticString) -> ArraySlice<UInt8> {
        let start = index
        while !isAtEnd, !isAt(terminator) { index += 1 }
        defer { _ = skip(terminator) }
        return bytes[start..<index]
    }

    /// An element's or attribute's name. Only ASCII counts: other bytes in a damaged tag are debris.
    mutating func name() -> String? {
        let start = index
        return skipName() ? String(decoding: bytes[start..<index], as: UTF8.self) : nil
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
        // A name holds no `<`, so no byte is compared with the root's name twice.
        while !isAtEndOfEmbeddedDocument {
            if !skip("</") {
                index += 1
            } else if bytes[index...].starts(with: root.utf8) {
                index += root.utf8.count
                if skip(">") { return }
            }
        }
    }

    private var isAtEndOfEmbeddedDocument: Bool { isAtEnd || isAt(">\"") || isAt(">'") }

    /// A quote closes a value only if the tag ends or another attribute follows; the one in `12" mix` does not.
    private var quoteEndsValue: Bool {
        var probe = self
        probe.advance()
        probe.skipSpace()
        let endsTag = probe.isAtEnd || probe.isAt(">") || probe.isAt("/>")
        if endsTag { return true }
        guard probe.skipName() else { return false }
        repeat { probe.skipSpace() } while probe.skipName()
        return probe.isAt("=")
    }

    mutating func skipDeclarationStart() -> Bool { skip("<?") || skip("<!") }

    private mutating func skip(while belongs: (UInt8) -> Bool) {
        while index < bytes.count, belongs(bytes[index]) { index += 1 }
    }

    private mutating func skipSpace() { skip(while: Self.isSpace) }

    private mutating func skipName() -> Bool {
        guard !isAtEnd, Self.startsName(bytes[index]) else { return false }
        skip(while: Self.continuesName)
        return true
    }

    private static func isSpace(_ byte: UInt8) -> Bool { byte <= 0x20 }

    private static func startsName(_ byte: UInt8) -> Bool {
        (UInt8(ascii: "a")...UInt8(ascii: "z")).contains(byte | 0x20) || byte == UInt8(ascii: "_")
    }

    private static func continuesName(_ byte: UInt8) -> Bool {
        startsName(byte) || (UInt8(ascii: "0")...UInt8(ascii: ":")).contains(byte) || byte == UInt8(ascii: "-")
            || byte == UInt8(ascii: ".")
    }
}
