import HearthBase

/// Header fields in order. Names keep their spelling on the wire and are looked up in any case.
package struct HTTPHeaders: Sendable, Equatable, ExpressibleByDictionaryLiteral {
    package struct Field: Sendable, Equatable {
        package let name: String
        package let value: String
    }
    package private(set) var fields: [Field] = []

    package init(dictionaryLiteral pairs: (String, String)...) {
        for (name, value) in pairs { add(name, value) }
    }

    package subscript(name: String) -> String? {
        get { fields.first { $0.name.equalsIgnoringCase(name) }?.value }
        set {
            fields.removeAll { $0.name.equalsIgnoringCase(name) }
            if let newValue { add(name, newValue) }
        }
    }

    /// Adds a field. Line breaks become spaces, so that no value can start another field.
    package mutating func add(_ name: String, _ value: String) {
        fields.append(Field(name: name, value: value.utf8.contains { $0 < 0x20 } ? value.printable : value))
    }

    /// Nil if it is missing, or is one of the huge numbers that servers give for a stream.
    package var contentLength: Int? { Quantity.bytes.read(self["Content-Length"]) }

    /// The name or address by which a request calls its server, without the port, in lower case.
    package var hostName: String? { self["Host"]?.prefix { $0 != ":" }.lowercased() }

    /// The media type without its parameters, in lower case.
    package var contentType: String? { self["Content-Type"]?.prefix { $0 != ";" }.trimmed.lowercased() }
}
