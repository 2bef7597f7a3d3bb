import FoundationEssentials
import HearthBase

/// What a message of one type holds. On the wire its members' names are in snake case.
package protocol Payload: Codable, Sendable {
    static var type: String { get }
}

/// A message of JSON, whose payload is read once its type is known.
package struct Message: Sendable {
    private struct Head: Decodable { let type: String }

    private struct Envelope<Contents: Codable>: Codable {
        let type: String
        let payload: Contents
    }

    package let type: String
    let text: [UInt8]

    package init(parsing text: [UInt8]) throws {
        guard text.count <= Sendspin.textBytes else {
            throw Failure.malformed("a message of more than \(Limits.describe(bytes: Sendspin.textBytes))")
        }
        self.text = text
        type = try Self.decode(Head.self, from: text, as: "message").type
    }

    package init<Contents: Payload>(_ payload: Contents) throws {
        let encoder = JSONEncoder()
        encoder.keyEncodingStrategy = .convertToSnakeCase
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        type = Contents.type
        text = Array(try encoder.encode(Envelope(type: type, payload: payload)))
    }

    /// For the times, which must leave within microseconds of being read.
    init(type: String, payload: String) {
        self.type = type
        text = Array(#"{"type":"\#(type)","payload":\#(payload)}"#.utf8)
    }

    package func payload<Contents: Payload>(as _: Contents.Type = Contents.self) throws -> Contents {
        guard type == Contents.type else {
            throw Failure.malformed("\(type.prefix(40).printable) in place of \(Contents.type)")
        }
        return try Self.decode(Envelope<Contents>.self, from: text, as: type).payload
    }

    static func decode<Value: Decodable>(_ type: Value.Type, from text: [UInt8], as name: String) throws -> Value {
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .convertFromSnakeCase
        do { return try decoder.decode(type, from: Data(text)) } catch {
            throw Failure.malformed("a malformed \(name)")
        }
    }
}
