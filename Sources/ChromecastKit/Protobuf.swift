import HearthBase

// As much of Protocol Buffers as a Cast message needs. A field begins with its number and three bits of wire type.

private enum WireType: UInt64 {
    case varint = 0
    case eightBytes = 1
    case counted = 2
    case fourBytes = 5
}

struct ProtobufWriter {
    private(set) var bytes: [UInt8] = []

    mutating func add(number: UInt64, as field: UInt64) {
        addVarint(field << 3 | WireType.varint.rawValue)
        addVarint(number)
    }

    mutating func add(_ value: [UInt8], as field: UInt64) {
        addVarint(field << 3 | WireType.counted.rawValue)
        addVarint(UInt64(value.count))
        bytes += value
    }

    private mutating func addVarint(_ number: UInt64) {
        var rest = number
        while rest >= 0x80 {
            bytes.append(UInt8(truncatingIfNeeded: rest) | 0x80)
            rest >>= 7
        }
        bytes.append(UInt8(rest))
    }
}

enum ProtobufReader {
    /// The fields that hold text or bytes, by number. The others are passed over.
    static func byteFields(in message: [UInt8]) throws(ByteReader.Truncated) -> [UInt64: [UInt8]] {
        var reader = ByteReader(message)
        var fields: [UInt64: [UInt8]] = [:]
        while !reader.rest.isEmpty {
            let tag = try varint(from: &reader)
            switch WireType(rawValue: tag & 7) {
            case .varint: _ = try varint(from: &reader)
            case .eightBytes: try reader.skip(8)
            case .fourBytes: try reader.skip(4)
            case .counted:
                let length = try varint(from: &reader)
                fields[tag >> 3] = Array(try reader.bytes(length))
            case nil: throw ByteReader.Truncated()
            }
        }
        return fields
    }

    private static func varint(from reader: inout ByteReader) throws(ByteReader.Truncated) -> UInt64 {
        var number: UInt64 = 0
        for shift in stride(from: 0, to: 64, by: 7) {
            let byte: UInt8 = try reader.read()
            number |= UInt64(byte & 0x7F) << shift
            if byte < 0x80 { return number }
        }
        throw ByteReader.Truncated()
    }
}
