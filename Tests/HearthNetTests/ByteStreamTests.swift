import HearthBase
import HearthNet
import Synchronization
import Testing

/// Gives its bytes in the pieces that it was made with.
private final class ScriptedStream: ByteStream {
    let local = Endpoint(.loopback, port: 1)
    let remote = Endpoint(.loopback, port: 2)
    private let pieces: Mutex<[[UInt8]]>

    init(_ pieces: [[UInt8]]) { self.pieces = Mutex(pieces) }

    func read() -> [UInt8]? { pieces.withLock { $0.isEmpty ? nil : $0.removeFirst() } }
    func unread(_ bytes: [UInt8]) { pieces.withLock { if !bytes.isEmpty { $0.insert(bytes, at: 0) } } }
    func write(_ bytes: [UInt8]) { pieces.withLock { $0.append(bytes) } }
    func close() { pieces.withLock { $0 = [] } }
}

@Suite struct ByteStreamTests {
    @Test(arguments: 1...9) func messagesAreTheSameInPiecesOfAnySize(size: Int) async throws {
        let bytes: [UInt8] = [1, 13, 2, 13, 10, 3, 4, 5, 6]
        let stream = ScriptedStream(stride(from: 0, to: bytes.count, by: size).map { Array(bytes[$0...].prefix(size)) })
        #expect(try await stream.read(until: [13, 10], limit: 10) == [1, 13, 2])
        #expect(try await stream.read(exactly: 0) == [])
        #expect(try await stream.read(exactly: 3) == [3, 4, 5])
        #expect(try await stream.read(exactly: 1) == [6])
        #expect(try await stream.read(exactly: 1) == nil)
    }

    @Test(arguments: [-1, 5, Int.max]) func aCountPastTheLimitIsRefused(count: Int) async {
        await #expect(throws: Failure(.limit, "A message may be at most 4 bytes long.")) {
            try await ScriptedStream([[1, 2, 3, 4, 5]]).read(exactly: count, limit: 4)
        }
    }
}
