import HearthBase

/// One frame of ECP-2: a flat JSON object whose values are strings.
package struct ECP2Message: Equatable, Sendable {
    package private(set) var fields: [String: String]

    package init(_ fields: [String: String]) { self.fields = fields }

    package init(parsing text: String) throws {
        // The decoder's own error would mean nothing to a user.
        guard let message = try? JSON.decode(Self.self, from: text.utf8) else {
            throw RokuFailure.malformed("a message is not a JSON object")
        }
        self = message
    }

    package subscript(name: String) -> String? {
        get { fields[name] }
        set { fields[name] = newValue }
    }

    package func encoded() throws -> String { try JSON.text(fields) }
}

extension ECP2Message: Decodable {
    /// Whole numbers and booleans are read as their text. Lists, such as the challenge's methods, are left out.
    package init(from decoder: any Decoder) throws {
        fields = try [String: Scalar](from: decoder).compactMapValues(\.text)
    }

    private struct Scalar: Decodable {
        let text: String?

        init(from decoder: any Decoder) {
            // Each type is tried in turn. An array or an object has no text.
            text =
                (try? String(from: decoder)) ?? (try? Int(from: decoder))?.description
                ?? (try? Bool(from: decoder))?.description
        }
    }
}
