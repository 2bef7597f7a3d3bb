import FoundationEssentials
import HearthBase

/// The JSON that a `Codable` type reads and writes, found by watching it decode itself.
///
/// That works for structs, arrays, dictionaries, optionals and `CaseIterable` string enums.
indirect enum Shape: Sendable {
    struct Member {
        let name: String
        let shape: Shape
        let isRequired: Bool
    }

    case anything, boolean, integer, number, string, date
    case choice([String])
    case nullable(Shape)
    case list(Shape)
    case map(Shape)
    case object([Member])

    init(of type: any Decodable.Type) throws { self = try Self.examine(type, depth: 0).shape }

    var members: [Member] { if case .object(let members) = self { members } else { [] } }

    /// A type's shape, and any value of it, which the decoding of its parent needs in order to go on.
    static func examine<Value: Decodable>(_ type: Value.Type, depth: Int) throws -> (shape: Shape, sample: Value) {
        let found: (shape: Shape, sample: Any?)
        switch type {
        case is Bool.Type: found = (.boolean, false)
        case is String.Type: found = (.string, "")
        case is Double.Type: found = (.number, 0.0)
        case is Date.Type: found = (.date, Date())
        case is JSON.Type: found = (.anything, JSON.null)
        case let integer as any BinaryInteger.Type: found = (.integer, integer.init())
        case let container as any ShapedContainer.Type:
            // A type that contains itself is described down to a depth.
            found = (
                container.wrap(depth > 8 ? .anything : try examine(container.content, depth: depth + 1).shape),
                container.empty
            )
        case let choices as any CaseIterable.Type:
            let cases = (choices.allCases as any Collection).map { $0 as Any }
            found = (.choice(cases.compactMap { ($0 as? any RawRepresentable)?.rawValue as? String }), cases.first)
        default:
            let probe = ShapeProbe(depth: depth + 1)
            let sample = try Value(from: probe)
            return (probe.shape, sample)
        }
        guard let sample = found.sample as? Value else { throw Failure(.system, "\(type) has no JSON shape.") }
        return (found.shape, sample)
    }
}

private protocol ShapedContainer {
    static var content: any Decodable.Type { get }
    static var empty: Self { get }
    static func wrap(_ content: Shape) -> Shape
}

extension Array: ShapedContainer where Element: Decodable {
    fileprivate static var content: any Decodable.Type { Element.self }
    fileprivate static var empty: Self { [] }
    fileprivate static func wrap(_ content: Shape) -> Shape { .list(content) }
}

extension Dictionary: ShapedContainer where Value: Decodable {
    fileprivate static var content: any Decodable.Type { Value.self }
    fileprivate static var empty: Self { [:] }
    fileprivate static func wrap(_ content: Shape) -> Shape { .map(content) }
}

extension Optional: ShapedContainer where Wrapped: Decodable {
    fileprivate static var content: any Decodable.Type { Wrapped.self }
    fileprivate static var empty: Self { nil }
    fileprivate static func wrap(_ content: Shape) -> Shape { .nullable(content) }
}

extension Nullable: ShapedContainer {
    fileprivate static var content: any Decodable.Type { Value.self }
    fileprivate static var empty: Self { Nullable(wrappedValue: nil) }
    fileprivate static func wrap(_ content: Shape) -> Shape { .nullable(content) }
}

/// A decoder that answers every question and notes what was asked.
private final class ShapeProbe: Decoder, SingleValueDecodingContainer {
    let codingPath: [any CodingKey] = []
    let userInfo: [CodingUserInfoKey: Any] = [:]
    let depth: Int
    var shape = Shape.object([])

    init(depth: Int) { self.depth = depth }

    func container<Key>(keyedBy: Key.Type) -> KeyedDecodingContainer<Key> {
        KeyedDecodingContainer(Members(probe: self))
    }
    func unkeyedContainer() throws -> any UnkeyedDecodingContainer { throw Self.unsupported }
    func singleValueContainer() -> any SingleValueDecodingContainer { self }
    func decodeNil() -> Bool { false }

    func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
        let found = try Shape.examine(type, depth: depth)
        shape = found.shape
        return found.sample
    }

    static let unsupported = Failure(.system, "This way of decoding has no JSON shape.")

    /// An optional member is asked about with `contains` first, which is how it is told from a required one.
    private final class Members<Key: CodingKey>: KeyedDecodingContainerProtocol {
        let codingPath: [any CodingKey] = []
        let allKeys: [Key] = []
        private let probe: ShapeProbe
        private var optional: Set<String> = []

        init(probe: ShapeProbe) { self.probe = probe }

        func contains(_ key: Key) -> Bool {
            optional.insert(key.stringValue)
            return probe.depth <= 8
        }

        func decodeNil(forKey: Key) -> Bool { false }

        func decode<Value: Decodable>(_ type: Value.Type, forKey key: Key) throws -> Value {
            let (shape, sample) = try Shape.examine(type, depth: probe.depth)
            let member = Shape.Member(
                name: key.stringValue, shape: shape, isRequired: !optional.contains(key.stringValue))
            probe.shape = .object(probe.shape.members + [member])
            return sample
        }

        func nestedContainer<Nested>(keyedBy: Nested.Type, forKey: Key) throws -> KeyedDecodingContainer<Nested> {
            throw unsupported
        }
        func nestedUnkeyedContainer(forKey: Key) throws -> any UnkeyedDecodingContainer { throw unsupported }
        func superDecoder() -> any Decoder { probe }
        func superDecoder(forKey: Key) -> any Decoder { probe }
    }
}
