/// Reads big-endian fields from bytes that came from outside. Reading past the end throws; nothing traps.
package struct ByteReader {
    package struct Truncated: Error {
        package init() {}
    }

    /// What has not been read yet.
    package private(set) var rest: ArraySlice<UInt8>

    package init(_ bytes: ArraySlice<UInt8>) { rest = bytes }
    package init(_ bytes: [UInt8]) { rest = bytes[...] }

    package mutating func bytes(_ count: some BinaryInteger) throws(Truncated) -> ArraySlice<UInt8> {
        guard let count = Int(exactly: count), count >= 0, count <= rest.count else { throw Truncated() }
        defer { rest = rest.dropFirst(count) }
        return rest.prefix(count)
    }

    package mutating func skip(_ count: Int) throws(Truncated) { _ = try bytes(count) }

    package mutating func read<Field: FixedWidthInteger & BitwiseCopyable>(
        _ type: Field.Type = Field.self
    ) throws(Truncated) -> Field {
        Field(bigEndian: try bytes(MemoryLayout<Field>.size).withUnsafeBytes { $0.loadUnaligned(as: Field.self) })
    }
}
