import HearthBase

/// One element of a parsed document.
///
/// Devices misspell, omit and mix up namespaces, so elements and attributes are looked up by local name alone.
package struct XMLElement: Equatable, Sendable {
    package struct Attribute: Equatable, Sendable {
        /// The name as written, prefix included.
        package let name: String
        package let value: String
    }

    /// The name as written, such as `dc:title`.
    let qualifiedName: String
    /// The name without its prefix, such as `title`.
    package let name: String
    package let attributes: [Attribute]
    package internal(set) var children: [XMLElement] = []
    /// The character data directly inside the element, unescaped once, with its white space.
    package internal(set) var rawText = ""

    init(qualifiedName: String, attributes: [Attribute]) {
        self.qualifiedName = qualifiedName
        self.name = Self.localPart(of: qualifiedName)
        self.attributes = attributes
    }

    /// The character data without the white space around it.
    package var text: String { rawText.trimmed }

    package subscript(attribute wanted: String) -> String? {
        let exact = attributes.first { $0.name == wanted }
        return (exact ?? attributes.first { Self.localPart(of: $0.name).equalsIgnoringCase(wanted) })?.value
    }

    /// The first child of that name. One spelled in another case serves when there is no exact match.
    package func child(_ name: String) -> XMLElement? {
        children.first { $0.name == name } ?? children.first { $0.name.equalsIgnoringCase(name) }
    }

    package func children(_ name: String) -> [XMLElement] {
        children.filter { $0.name.equalsIgnoringCase(name) }
    }

    /// The text of a child, or nil when the child is missing or empty.
    package func text(of name: String) -> String? {
        guard let text = child(name)?.text, !text.isEmpty else { return nil }
        return text
    }

    /// The first element of that name in document order, which may be this one.
    package func descendant(_ name: String) -> XMLElement? {
        if self.name.equalsIgnoringCase(name) { return self }
        for child in children {
            if let found = child.descendant(name) { return found }
        }
        return nil
    }

    /// The value that the element carries. A document that should have been escaped, but was put in as child
    /// elements, is given as the text it should have been.
    package var value: String {
        guard !children.isEmpty else { return rawText }
        var writer = XMLWriter(declaration: false)
        for child in children { child.write(to: &writer) }
        return writer.string
    }

    private func write(to writer: inout XMLWriter) {
        writer.open(qualifiedName, attributes: attributes.map { ($0.name, $0.value) })
        writer.text(rawText)
        for child in children { child.write(to: &writer) }
        writer.close()
    }

    private static func localPart(of name: String) -> String {
        guard let colon = name.utf8.lastIndex(of: UInt8(ascii: ":")) else { return name }
        return String(name[name.utf8.index(after: colon)...])
    }
}
