import HearthBase

/// A message of pairing: items of a type, a length and a value.
struct TLV: Equatable, ExpressibleByDictionaryLiteral {
    enum Tag: UInt8 {
        case method, identifier, salt, publicKey, proof, sealed, state, error
        case signature = 10
        case permissions = 11
        case separator = 255
    }

    struct Item: Equatable {
        let type: UInt8
        var value: [UInt8]
    }

    static let mostItems = 512
    /// A longer value goes on in further items of its type.
    private static let pieceBytes = 255

    var items: [Item] = []

    init(items: [Item]) { self.items = items }
    init(dictionaryLiteral items: (Tag, [UInt8])...) { self.items = items.map { Item(type: $0.rawValue, value: $1) } }

    init(parsing bytes: [UInt8]) throws {
        var reader = ByteReader(bytes)
        var mayGoOn = false
        while !reader.rest.isEmpty {
            let type: UInt8 = try reader.read()
            let value = try reader.bytes(reader.read(UInt8.self))
            if mayGoOn, items.last?.type == type {
                items[items.count - 1].value += value
            } else {
                items.append(Item(type: type, value: Array(value)))
            }
            mayGoOn = value.count == Self.pieceBytes
            guard items.count <= Self.mostItems else {
                throw Failure(.limit, "A message may have at most \(Self.mostItems) items.")
            }
        }
    }

    var bytes: [UInt8] {
        items.flatMap { item in
            stride(from: 0, to: max(item.value.count, 1), by: Self.pieceBytes).flatMap { start in
                let piece = item.value[start...].prefix(Self.pieceBytes)
                return [item.type, UInt8(piece.count)] + piece
            }
        }
    }

    subscript(tag: Tag) -> [UInt8]? { items.first { $0.type == tag.rawValue }?.value }

    /// An item of one byte.
    func number(_ tag: Tag) -> UInt8? { self[tag].flatMap { $0.count == 1 ? $0.first : nil } }
}
