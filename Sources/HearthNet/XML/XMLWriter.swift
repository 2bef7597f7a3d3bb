/// Writes XML that the strictest and the oddest readers both accept.
///
/// All five special characters are escaped, characters that XML forbids are left out, and an element always has an
/// end tag unless it is written with `empty`. Names are the caller's constants and are written as they are.
package struct XMLWriter: Sendable {
    /// Attributes in order. One whose value is nil is left out.
    package typealias Attributes = KeyValuePairs<String, String?>

    /// Filled up to `length`. Bytes go in through a pointer, since a page of a library passes through here twice.
    private var storage: [UInt8]
    private var length = 0
    private var unclosed: [String] = []

    package init(declaration: Bool = true, capacity: Int = 512) {
        storage = [UInt8](unsafeUninitializedCapacity: capacity) { _, count in count = capacity }
        if declaration { append("<?", #"xml version="1.0" encoding="utf-8""#, "?>") }
    }

    package var bytes: [UInt8] { Array(storage[..<length]) }

    /// The same without a copy.
    package consuming func finish() -> [UInt8] {
        storage.removeLast(storage.count - length)
        return storage
    }
    /// Only whole characters of strings are ever written, so there is nothing to validate.
    package var string: String { String(copying: UTF8Span(unchecked: storage.span.extracting(first: length))) }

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
        escape(text, marks: Self.textMarks)
        endTag(name)
    }

    /// Writes an element whose text is itself a document. Its many quotes are left as they are, which text allows.
    package mutating func element(_ name: String, document: String) {
        append("<", name, ">")
        escape(document, marks: Self.documentMarks)
        endTag(name)
    }

    /// The same for a document that `escaped(document:)` has made ready, in pieces.
    package mutating func element(_ name: String, escaped pieces: [[UInt8]]) {
        append("<", name, ">")
        for piece in pieces {
            write(atMost: piece.count) { output in
                piece.withUnsafeBufferPointer { if let start = $0.baseAddress { output.put(start, count: $0.count) } }
            }
        }
        endTag(name)
    }

    /// A document, or a part of one, as the text of an element.
    package static func escaped(document: String) -> [UInt8] {
        var writer = XMLWriter(declaration: false, capacity: min(document.utf8.count, 4096) * 6)
        writer.escape(document, marks: documentMarks)
        return writer.finish()
    }

    /// Writes `<name … />`.
    package mutating func empty(_ name: String, _ attributes: Attributes = [:]) {
        startTag(name, attributes, ending: "/>")
    }

    package mutating func text(_ text: String) { escape(text, marks: Self.textMarks) }

    private mutating func startTag(
        _ name: String, _ attributes: some Sequence<(key: String, value: String?)>, ending: StaticString
    ) {
        append("<", name, "")
        for case (let key, let value?) in attributes {
            append(" ", key, "=\"")
            escape(value, marks: Self.attributeMarks)
            append("\"", "", "")
        }
        append(ending, "", "")
    }

    private mutating func endTag(_ name: String) { append("</", name, ">") }

    @inline(__always)
    private mutating func append(_ before: StaticString, _ name: String, _ after: StaticString) {
        var name = name
        name.withUTF8 { name in
            write(atMost: before.utf8CodeUnitCount + name.count + after.utf8CodeUnitCount) { output in
                output.put(before)
                if let start = name.baseAddress { output.put(start, count: name.count) }
                output.put(after)
            }
        }
    }

    private mutating func escape(_ text: String, marks: [Bool]) {
        var text = text
        text.withUTF8 { source in
            var index = 0
            // A piece at a time, so that the room kept for the worst case stays small.
            while index < source.count {
                let end = min(index + 4096, source.count)
                write(atMost: (end - index) * "&quot;".utf8.count) { output in
                    index = Self.escape(source, index..<end, to: &output, marks: marks)
                }
            }
        }
    }

    /// Returns where it stopped, which is past `range` if that ends inside a character that is left out.
    private static func escape(
        _ source: UnsafeBufferPointer<UInt8>, _ range: Range<Int>, to output: inout UnsafeMutablePointer<UInt8>,
        marks: [Bool]
    ) -> Int {
        var index = range.lowerBound
        var cursor = output
        defer { output = cursor }
        return marks.withUnsafeBufferPointer { marks in
            while index < range.upperBound {
                let byte = source[index]
                index &+= 1
                if marks[Int(byte)] {
                    if let reference = reference(for: byte) {
                        cursor.put(reference)
                        continue
                    }
                    let isNoncharacter = byte == 0xEF && source[index] == 0xBF && source[index + 1] >= 0xBE
                    if isNoncharacter {
                        index += 2  // U+FFFE and U+FFFF
                        continue
                    }
                }
                cursor.pointee = byte
                cursor += 1
            }
            return index
        }
    }

    /// Makes room, and lets `body` write from the end and move the pointer past what it wrote.
    @inline(__always)
    private mutating func write(atMost count: Int, _ body: (inout UnsafeMutablePointer<UInt8>) -> Void) {
        if length + count > storage.count { grow(to: storage.count + max(count, storage.count / 2)) }
        let offset = length
        length = storage.withUnsafeMutableBufferPointer { buffer in
            guard let start = buffer.baseAddress else { return offset }
            var output = start + offset
            body(&output)
            return output - start
        }
    }

    /// What lies past `length` is never read, so it is not filled.
    private mutating func grow(to size: Int) {
        let written = storage[..<length]
        storage = [UInt8](unsafeUninitializedCapacity: size) { larger, count in
            written.withUnsafeBytes { UnsafeMutableRawBufferPointer(larger).copyMemory(from: $0) }
            count = size
        }
    }

    /// Which bytes may need escaping. Readers turn raw white space in attributes into spaces.
    private static let attributeMarks = marks(except: "")
    private static let textMarks = marks(except: "\n\t")
    private static let documentMarks = marks(except: "\n\t\"")

    private static func marks(except plain: String) -> [Bool] {
        (UInt8.min ... .max).map { byte in
            let needsReference = reference(for: byte) != nil && !plain.utf8.contains(byte)
            return byte == 0xEF || needsReference
        }
    }

    /// What stands for a byte, or nil if it stands for itself.
    private static func reference(for byte: UInt8) -> StaticString? {
        switch byte {
        case UInt8(ascii: "&"): "&amp;"
        case UInt8(ascii: "<"): "&lt;"
        case UInt8(ascii: ">"): "&gt;"
        case UInt8(ascii: "\""): "&quot;"
        case UInt8(ascii: "'"): "&apos;"
        case UInt8(ascii: "\r"): "&#13;"
        case UInt8(ascii: "\n"): "&#10;"
        case UInt8(ascii: "\t"): "&#9;"
        case ..<0x20: ""
        default: nil
        }
    }
}

extension UnsafeMutablePointer<UInt8> {
    fileprivate mutating func put(_ source: UnsafePointer<UInt8>, count: Int) {
        update(from: source, count: count)
        self += count
    }

    /// Markup is a few bytes, which a loop copies sooner than a call does.
    @inline(__always)
    fileprivate mutating func put(_ markup: StaticString) {
        for offset in 0..<markup.utf8CodeUnitCount { self[offset] = markup.utf8Start[offset] }
        self += markup.utf8CodeUnitCount
    }
}
