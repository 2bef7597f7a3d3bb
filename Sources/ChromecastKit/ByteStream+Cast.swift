import HearthBase
import HearthNet

extension ByteStream {
    /// Nil once the other side has closed.
    package func readCastMessage() async throws -> CastMessage? {
        guard let length = try await read(exactly: 4),
            let bytes = try await read(exactly: Int(UInt32(bigEndianBytes: length)), limit: CastMessage.mostBytes)
        else { return nil }
        return try CastMessage(parsing: bytes)
    }

    package func write(_ message: CastMessage) async throws { try await write(message.framed()) }
}
