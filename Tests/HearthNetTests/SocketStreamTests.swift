import HearthBase
import TestSupport
import Testing

@testable import HearthNet

@Suite struct SocketStreamTests {
    @Test(.sealedNetwork) func aFileIsHandedOverASocketWithALongPath() async throws {
        let folder = try TemporaryFolder()
        let path = try folder.write(String(repeating: "long", count: 40) + "/file", "abc".utf8)
        let listener = try SocketListener(path: path + ".sock", permissions: 0o600)
        let sender = try await SocketStream.connect(toPath: path + ".sock")
        try await sender.write([7, 10, 8], handingOver: [OpenFile(path: path)])
        let receiver = try await listener.accept()
        #expect(try await receiver.read(until: [10], limit: 1) == [7])
        #expect(try receiver.takeFiles().map { try $0.read(at: 1, count: 9) } == [Array("bc".utf8)])
        #expect(try await receiver.read() == [8])
    }
}
