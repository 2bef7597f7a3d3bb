/// Writes XML that the strictest and the oddest readers both accept.
///
/// All five special characters are escaped, characters that XML forbids are left out, and an element always has an
/// end tag unless it is written with `empty`. Names are the caller's constants and are written as they are.
package struct XMLWriter: Sendable {
    /// Attributes in order. One whose value is nil is left out.
    package typealias Attributes = KeyValuePairs<String, String?>

    package private(set) var bytes: [UInt8] = []
    private var unclosed: [String] = []

    package init(declaration: Bool = true, capacity: Int = 512) {
        bytes.reserveCapacity(capacity)
        if declaration { append(#"<?xml version="1.0" encoding="utf-8"?>"#) }
    }

    package var string: String { String(decoding: bytes, as: UTF8.self) }

    package mutating func open(_ name: String, _ attributes: Attributes = [:]) {
        startTag(name, attributes, ending: ">")
        unclosed.append(name)
    }

    /// For attributes that are only known at run time.
    package mutating func open(_ name: String, attributes: [(String, String?)]) {
        startTag(name, attributes.lazy.map { (key: $0, value: $1) }, ending: ">")
        unclosed.append(name)
    }

    /// Ends the element that was opened last.
    package mutating func close() {
        guard let name = unclosed.popLast() else { return }
        endTag(name)
    }

    /// Writes an element around whatever `content` writes.
    package mutating func element(_ name: String, _ attributes: Attributes = [:], content: (inout XMLWriter) -> Void) {
        open(name, attributes)
        content(&self)
        close()
    }

    /// Writes an element that holds text, or nothing at all when `text` is nil.
    package mutating func element(_ name: String, _ attributes: Attributes = [:], text: String?) {
        guard let text else { return }
        startTag(name, attributes, ending: ">")
        escape(text, inAttribute: false)
        endTag(name)
    }

    /// Writes `<name … />`.
    package mutating func empty(_ name: String, _ attributes: Attributes = [:]) {
        startTag(name, attributes, ending: "/>")
    }

    package mutating func text(_ text: String) { escape(text, inAttribute: false) }

    private mutating func startTag(
        _ name: String, _ attributes: some Sequence<(key: String, value: String?)>, ending: String
    ) {
        bytes.append(UInt8(ascii: "<"))
        append(name)
        for case (let key, let value?) in attributes {
            bytes.append(UInt8(ascii: " "))
            append(key)
            append("=\"")
            escape(value, inAttribute: true)
            bytes.append(UInt8(ascii: "\""))
        }
        append(ending)
    }

    private mutating func endTag(_ name: String) {
        append("</")
        append(name)
        bytes.append(UInt8(ascii: ">"))
    }

    private mutating func append(_ text: String) {
        var text = text
        text.withUTF8 { bytes.append(contentsOf: $0) }
    }

    /// Copies plain runs whole, since a page of a library passes through here twice.
    private mutating func escape(_ text: String, inAttribute: Bool) {
        var text = text
        text.withUTF8 { source in
            var plain = 0
            var index = 0
            while index < source.count {
                let byte = source[index]
                index += 1
                guard byte <= UInt8(ascii: ">") || byte == 0xEF else { continue }
                let isNonCharacter = byte == 0xEF && source[index] == 0xBF && source[index + 1] >= 0xBE
                guard let reference = isNonCharacter ? "" : Self.reference(for: byte, inAttribute) else { continue }
                bytes.append(contentsOf: UnsafeBufferPointer(rebasing: source[plain..<index - 1]))
                bytes.append(
                    contentsOf: UnsafeBufferPointer(start: reference.utf8Start, count: reference.utf8CodeUnitCount))
                if isNonCharacter { index += 2 }
                plain = index
            }
            bytes.append(contentsOf: UnsafeBufferPointer(rebasing: source[plain...]))
        }
    }

    /// What stands for a byte, or nil if it stands for itself. Readers turn raw white space in attributes into spaces.
    private static func reference(for byte: UInt8, _ inAttribute: Bool) -> StaticString? {
        switch byte {
        case UInt8(ascii: "&"): "&amp;"
        case UInt8(ascii: "<"): "&lt;"
        case UInt8(ascii: ">"): "&gt;"
        case UInt8(ascii: "\""): "&quot;"
        case UInt8(ascii: "'"): "&apos;"
        case UInt8(ascii: "\r"): "&#13;"
        case UInt8(ascii: "\n"): inAttribute ? "&#10;" : nil
        case UInt8(ascii: "\t"): inAttribute ? "&#9;" : nil
        case ..<0x20: ""
        default: nil
        }
    }
}
