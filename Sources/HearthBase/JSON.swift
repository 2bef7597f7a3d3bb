import FoundationEssentials

/// Any JSON value, for messages whose shape is not known beforehand.
package enum JSON: Equatable, Sendable {
    case null
    case bool(Bool)
    case number(Double)
    case string(String)
    case array([JSON])
    case object([String: JSON])

    package subscript(key: String) -> JSON? { if case .object(let members) = self { members[key] } else { nil } }
    package var string: String? { if case .string(let text) = self { text } else { nil } }
    package var number: Double? { if case .number(let number) = self { number } else { nil } }
    package var bool: Bool? { if case .bool(let flag) = self { flag } else { nil } }
    /// Empty unless it is an array.
    package var items: [JSON] { if case .array(let items) = self { items } else { [] } }

    package init(_ number: Int) { self = .number(Double(number)) }
    package init(_ text: String?) { self = text.map(JSON.string) ?? .null }

    /// An object without the members that are nil.
    package init(members: [String: JSON?]) { self = .object(members.compactMapValues(\.self)) }

    /// Compact UTF-8 with sorted keys and ISO 8601 dates: the one way in which the project writes JSON.
    package static func encode(_ value: some Encodable) throws -> [UInt8] {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
        encoder.dateEncodingStrategy = .iso8601
        return Array(try encoder.encode(value))
    }

    package static func text(_ value: some Encodable) throws -> String {
        String(decoding: try encode(value), as: UTF8.self)
    }

    package static func decode<Value: Decodable>(
        _ type: Value.Type = Value.self, from bytes: some Sequence<UInt8>
    ) throws -> Value {
        let decoder = JSONDecoder()
        decoder.dateDecodingStrategy = .iso8601
        return try decoder.decode(type, from: Data(bytes))
    }
}

extension JSON: Codable {
    package init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        guard decoder.codingPath.count <= 64 else { throw Failure(.limit, "JSON may nest at most 64 deep.") }
        // A decoder tells the type of a value only by failing to read it as another.
        if container.decodeNil() {
            self = .null
        } else if let text = try? container.decode(String.self) {  // Else not a string.
            self = .string(text)
        } else if let flag = try? container.decode(Bool.self) {  // Else not a Boolean.
            self = .bool(flag)
        } else if let number = try? container.decode(Double.self) {  // Else not a number.
            self = .number(number)
        } else if (try? decoder.unkeyedContainer()) != nil {  // Else not an array.
            self = .array(try container.decode([JSON].self))
        } else {
            self = .object(try container.decode([String: JSON].self))
        }
    }

    package func encode(to encoder: any Encoder) throws {
        var container = encoder.singleValueContainer()
        switch self {
        case .null: try container.encodeNil()
        case .bool(let flag): try container.encode(flag)
        case .number(let number): try container.encode(number)
        case .string(let text): try container.encode(text)
        case .array(let values): try container.encode(values)
        case .object(let members): try container.encode(members)
        }
    }
}

extension JSON: ExpressibleByStringInterpolation, ExpressibleByBooleanLiteral, ExpressibleByArrayLiteral,
    ExpressibleByDictionaryLiteral
{
    package init(stringLiteral text: String) { self = .string(text) }
    package init(booleanLiteral flag: Bool) { self = .bool(flag) }
    package init(arrayLiteral values: JSON...) { self = .array(values) }
    package init(dictionaryLiteral members: (String, JSON)...) { self = .object(Dictionary(members) { $1 }) }
}

/// An optional member that is written as `null` instead of being left out.
@propertyWrapper
package struct Nullable<Value: Codable & Equatable & Sendable>: Codable, Equatable, Sendable {
    package var wrappedValue: Value?

    package init(wrappedValue: Value?) { self.wrappedValue = wrappedValue }
    package init(from decoder: any Decoder) throws { wrappedValue = try Value?(from: decoder) }
    package func encode(to encoder: any Encoder) throws { try wrappedValue.encode(to: encoder) }
}
