import HearthBase

/// One message of the Cast protocol: a protobuf behind a length of four bytes.
package struct CastMessage: Equatable, Sendable {
    /// What a message is about.
    package struct Namespace: Hashable, Sendable {
        package static let connection = Namespace(google: "tp.connection")
        package static let heartbeat = Namespace(google: "tp.heartbeat")
        package static let deviceAuth = Namespace(google: "tp.deviceauth")
        package static let receiver = Namespace(google: "receiver")
        package static let media = Namespace(google: "media")

        package let name: String

        init(name: String) { self.name = name }
        private init(google ending: String) { name = "urn:x-cast:com.google.cast." + ending }
    }

    package enum Payload: Equatable, Sendable {
        case text([UInt8])
        case binary([UInt8])
    }

    package static let mostBytes = 65_536
    /// The device itself, as opposed to one of its apps.
    package static let platform = "receiver-0"

    package let source: String
    package let destination: String
    package let namespace: Namespace
    package let payload: Payload

    package init(from source: String, to destination: String, _ namespace: Namespace, payload: Payload) {
        self.source = source
        self.destination = destination
        self.namespace = namespace
        self.payload = payload
    }

    package init(from source: String, to destination: String, _ namespace: Namespace, _ body: JSON) throws {
        self.init(from: source, to: destination, namespace, payload: .text(try JSON.encode(body)))
    }

    /// Nil unless the payload is JSON. An app's own namespace may carry anything.
    package var body: JSON? {
        guard case .text(let text) = payload else { return nil }
        return attempt("Reading a Cast message") { try JSON.decode(JSON.self, from: text) }
    }

    /// With its length in front.
    package func framed() throws -> [UInt8] {
        var writer = ProtobufWriter()
        writer.add(number: 0, as: 1)
        writer.add(Array(source.utf8), as: 2)
        writer.add(Array(destination.utf8), as: 3)
        writer.add(Array(namespace.name.utf8), as: 4)
        switch payload {
        case .text(let text):
            writer.add(number: 0, as: 5)
            writer.add(text, as: 6)
        case .binary(let bytes):
            writer.add(number: 1, as: 5)
            writer.add(bytes, as: 7)
        }
        guard writer.bytes.count <= Self.mostBytes else {
            throw Failure(.limit, "A Cast message may be at most \(Limits.describe(bytes: Self.mostBytes)) long.")
        }
        return UInt32(writer.bytes.count).bigEndianBytes + writer.bytes
    }

    /// Reads what follows the length.
    package init(parsing bytes: [UInt8]) throws {
        let malformed = Failure(.refused, "It sent a malformed Cast message.")
        let fields: [UInt64: [UInt8]]
        do { fields = try ProtobufReader.byteFields(in: bytes) } catch { throw malformed }
        func text(_ number: UInt64) throws -> String {
            guard let field = fields[number] else { throw malformed }
            return String(decoding: field, as: UTF8.self)
        }
        self.init(
            from: try text(2), to: try text(3), Namespace(name: try text(4)),
            payload: fields[6].map(Payload.text) ?? .binary(fields[7] ?? []))
    }
}
