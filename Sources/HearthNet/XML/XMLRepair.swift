/// Rewrites a damaged document as a well-formed one, keeping all the text it can.
///
/// It mends junk before the root, bare `&` and `<`, HTML entities, control characters, unquoted, repeated and
/// under-escaped attributes, end tags that are missing, stray or in the wrong case, and truncation. General-purpose
/// recovering parsers drop what they cannot read, which turns `?x=1&y=2` into `?x=1=2`.
struct XMLRepair {
    private var scanner: XMLScanner
    private var writer = XMLWriter(declaration: false)
    /// The names of the open elements, in lower case.
    private var open: [String] = []
    private var isComplete = false

    static func mend(_ utf8: [UInt8]) throws(XMLError) -> [UInt8] {
        var repair = XMLRepair(scanner: XMLScanner(utf8))
        while !repair.scanner.isAtEnd, !repair.isComplete { try repair.step() }
        repair.close(downTo: 0)
        return repair.writer.bytes
    }

    private mutating func step() throws(XMLError) {
        if !scanner.isAt("<") {
            let text = scanner.take { $0 != UInt8(ascii: "<") }
            if !open.isEmpty { writer.text(XMLEntities.unescape(text)) }
        } else if scanner.skip("<!--") {
            _ = scanner.take(through: "-->")
        } else if scanner.skip("<![CDATA[") {
            emit(String(decoding: scanner.take(through: "]]>"), as: UTF8.self))
        } else if scanner.skip("<!ENTITY") {
            throw .entityDeclaration
        } else if open.isEmpty, scanner.skipDeclarationStart() {
            // The rest of a declaration is skipped like any other text before the root.
        } else if scanner.skip("</") {
            endTag()
        } else {
            scanner.advance()
            try startTag()
        }
    }

    private mutating func emit(_ text: String) {
        if !open.isEmpty { writer.text(text) }
    }

    private mutating func startTag() throws(XMLError) {
        guard let name = scanner.name() else { return emit("<") }
        guard open.count < XMLElement.depthLimit else { throw .tooDeep }
        var attributes: [(String, String?)] = []
        var seen: Set<String> = []
        var isEmpty = false
        while !scanner.skip(">"), !scanner.isAt("<") {
            // A tag that was cut off says nothing reliable.
            guard !scanner.isAtEnd else { return }
            if scanner.skip("/>") {
                isEmpty = true
                break
            }
            guard let key = scanner.name() else {
                scanner.advance()
                continue
            }
            guard let value = scanner.attributeValue(), seen.insert(key).inserted else { continue }
            attributes.append((key, XMLEntities.unescape(value)))
        }
        writer.open(name, attributes: attributes)
        open.append(name.lowercased())
        if isEmpty { close(downTo: open.count - 1) }
    }

    private mutating func endTag() {
        let name = scanner.name()?.lowercased()
        _ = scanner.take { $0 != UInt8(ascii: ">") && $0 != UInt8(ascii: "<") }
        _ = scanner.skip(">")
        guard let name else { return }
        if let depth = open.lastIndex(where: { $0.utf8.count == name.utf8.count && $0 == name }) {
            close(downTo: depth)
        }
    }

    private mutating func close(downTo depth: Int) {
        while open.count > depth {
            open.removeLast()
            writer.close()
        }
        isComplete = open.isEmpty
    }
}
