extension FixedWidthInteger where Self: UnsignedInteger {
    /// Reads a number in network byte order.
    package init(bigEndianBytes bytes: some Sequence<UInt8>) {
        self = bytes.reduce(0) { $0 << 8 | Self($1) }
    }

    package var bigEndianBytes: [UInt8] { withUnsafeBytes(of: bigEndian) { Array($0) } }
}

extension [UInt8] {
    package mutating func append(bigEndian field: some FixedWidthInteger) {
        Swift.withUnsafeBytes(of: field.bigEndian) { append(contentsOf: $0) }
    }
}

extension RandomAccessCollection<UInt8> {
    /// An unsigned number of up to four bytes, or nil if it lies past the end.
    package func number(at offset: Int, size: Int, bigEndian: Bool = true) -> Int? {
        guard case let bytes = dropFirst(offset).prefix(size), bytes.count == size else { return nil }
        return Int(bigEndian ? UInt32(bigEndianBytes: bytes) : UInt32(bigEndianBytes: bytes.reversed()))
    }
}
