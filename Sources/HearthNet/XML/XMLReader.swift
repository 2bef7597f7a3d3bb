import CExpat
import HearthBase

package enum XMLError: Error, Equatable, CustomStringConvertible {
    case malformed(String)
    case tooDeep
    case tooManyElements, tooManyAttributes
    case entityDeclaration

    package var description: String {
        switch self {
        case .malformed(let reason): "not XML (\(reason))"
        case .tooDeep: "XML nested deeper than the limit of \(XMLElement.depthLimit) levels"
        case .tooManyElements: "XML with more than the limit of \(XMLElement.countLimit) elements"
        case .tooManyAttributes: "XML with more than the limit of \(XMLElement.attributeLimit) attributes"
        case .entityDeclaration: "XML that declares entities, which is not allowed"
        }
    }
}

extension XMLElement {
    static let depthLimit = 64
    static let countLimit = 500_000
    static let attributeLimit = 300_000
    private static let repairLimit = 32 << 20

    /// Reads a document's root element and ignores whatever follows it.
    ///
    /// A well-formed document costs one pass of expat. Any other goes through `XMLRepair` and is read again,
    /// unless `repairing` is off.
    package static func parse(_ bytes: [UInt8], repairing: Bool = true) throws(XMLError) -> XMLElement {
        // The bytes are trusted over the declaration, which is often wrong.
        let decoded = DecodedText(bytes)
        if let encoding = decoded.guessedEncoding {
            Log.noteOnce("A device sent XML that is not valid UTF-8. It was read as \(encoding), which may be wrong.")
        }
        let utf8 = Array(decoded.text.utf8)
        try checkSize(of: utf8)
        do {
            return try TreeBuilder.read(utf8)
        } catch .malformed where repairing {
            // Escaping makes each of these several times longer.
            let specials = utf8.count { $0 < 0x28 && $0 != 0x20 || $0 == UInt8(ascii: "<") || $0 == UInt8(ascii: ">") }
            guard utf8.count + 5 * specials <= repairLimit else {
                throw .malformed("it is damaged, and too large to mend")
            }
            let mended = try XMLRepair.mend(utf8)
            try checkSize(of: mended)
            return try TreeBuilder.read(mended)
        }
    }

    /// Counts what looks like a start tag or an attribute, so that a tree that is too large is never begun.
    private static func checkSize(of utf8: [UInt8]) throws(XMLError) {
        guard utf8.count > attributeLimit else { return }
        var tags = 0
        var attributes = 0
        var previous = UInt8(0)
        for byte in utf8 {
            if previous == UInt8(ascii: "<"), byte != UInt8(ascii: "/") { tags += 1 }
            let opensValue = byte == UInt8(ascii: "\"") || byte == UInt8(ascii: "'") || byte <= 0x20
            if previous == UInt8(ascii: "="), opensValue { attributes += 1 }
            previous = byte
        }
        guard tags <= countLimit else { throw .tooManyElements }
        guard attributes <= attributeLimit else { throw .tooManyAttributes }
    }

    package static func parse(_ text: String, repairing: Bool = true) throws(XMLError) -> XMLElement {
        try parse(Array(text.utf8), repairing: repairing)
    }
}

/// Owns an expat parser and gathers its callbacks into a tree. Namespace processing is off, so that an undeclared
/// prefix is just part of a name.
private final class TreeBuilder {
    private let parser: XML_Parser
    private var open: [XMLElement] = []
    /// The text of all open elements, end to end, and where each one's begins.
    private var text: [UInt8] = []
    private var textStarts: [Int] = []

    private var outcome: Result<XMLElement, XMLError>?

    private init(parser: XML_Parser) { self.parser = parser }
    deinit { XML_ParserFree(parser) }

    static func read(_ utf8: [UInt8]) throws(XMLError) -> XMLElement {
        guard let length = Int32(exactly: utf8.count), let parser = XML_ParserCreate("UTF-8") else {
            throw .malformed("too large")
        }
        let builder = TreeBuilder(parser: parser)
        builder.installHandlers()
        utf8.withUnsafeBytes { _ = XML_Parse(parser, $0.baseAddress?.assumingMemoryBound(to: CChar.self), length, 1) }
        if let outcome = builder.outcome { return try outcome.get() }
        let reason = withExtendedLifetime(builder) { XML_ErrorString(XML_GetErrorCode(parser)) }
        throw .malformed(reason.map { String(cString: $0) } ?? "no element found")
    }

    private static func from(_ context: UnsafeMutableRawPointer?) -> TreeBuilder? {
        guard let context else { return nil }
        let builder = Unmanaged<TreeBuilder>.fromOpaque(context).takeUnretainedValue()
        // Expat may still call back a few times after it was told to stop.
        if case .some = builder.outcome { return nil }
        return builder
    }

    private func installHandlers() {
        XML_SetUserData(parser, Unmanaged.passUnretained(self).toOpaque())
        XML_SetStartElementHandler(parser) { TreeBuilder.from($0)?.start($1, attributes: $2) }
        XML_SetEndElementHandler(parser) { context, _ in TreeBuilder.from(context)?.end() }
        XML_SetCharacterDataHandler(parser) { context, bytes, count in
            TreeBuilder.from(context)?.text.append(contentsOf: UnsafeRawBufferPointer(start: bytes, count: Int(count)))
        }
        XML_SetEntityDeclHandler(parser) { context, _, _, _, _, _, _, _, _ in
            TreeBuilder.from(context)?.finish(.failure(.entityDeclaration))
        }
        // With an external DTD named, expat would drop an unknown entity silently. The repair pass keeps its text.
        XML_SetNotStandaloneHandler(parser) { _ in 0 }
    }

    private func start(_ name: UnsafePointer<CChar>?, attributes pairs: UnsafeMutablePointer<UnsafePointer<CChar>?>?) {
        guard let name, var pair = pairs else { return }

        guard open.count < XMLElement.depthLimit else { return finish(.failure(.tooDeep)) }

        var attributes: [XMLElement.Attribute] = []
        while let key = pair[0], let value = pair[1] {
            attributes.append(.init(name: String(cString: key), value: String(cString: value)))
            pair += 2
        }
        open.append(XMLElement(qualifiedName: String(cString: name), attributes: attributes))
        textStarts.append(text.count)
    }

    private func end() {
        guard var element = open.popLast(), let start = textStarts.popLast() else { return }
        element.rawText = String(decoding: text[start...], as: UTF8.self)
        text.removeLast(text.count - start)
        guard !open.isEmpty else { return finish(.success(element)) }
        open[open.count - 1].children.append(element)
    }

    private func finish(_ result: Result<XMLElement, XMLError>) {
        outcome = result
        XML_StopParser(parser, 0)
    }
}
