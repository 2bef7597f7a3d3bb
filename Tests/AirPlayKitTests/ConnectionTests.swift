import HearthBase
import HearthNet
import Synchronization
import TestSupport
import Testing

@testable import AirPlayKit

@Suite(.sealedNetwork) struct ConnectionTests {
    /// Keeps the methods that it is sent, and answers each but `FLUSH` at once.
    private final class Receiver: Sendable {
        let methods = Mutex<[String]>([])
        let stream = Promise<SocketStream>()

        @Sendable func serve(_ stream: SocketStream) async throws {
            self.stream.succeed(stream)
            while let request = try await stream.readRTSPMessage() {
                methods.withLock { $0.append(request.words[0]) }
                if request.words[0] != "FLUSH" { try await answer() }
            }
        }

        func answer() async throws { try await stream.value.write(RTSPMessage(RTSPMessage.version, "200", "OK").bytes) }
    }

    @Test func aRequestWaitsForTheReplyToOneThatWasGivenUp() async throws {
        let address = IPv4Address.loopback
        let listener = try SocketListener(address: address, port: 0)
        let receiver = Receiver()
        try await running({ await listener.serve(receiver.serve) }) {
            try await RTSPConnection.with(Endpoint(address, port: listener.port), password: nil) { connection in
                try await race(
                    { _ = try await connection.ask("FLUSH", "*") },
                    { try await eventually("the first has come") { receiver.methods.withLock { !$0.isEmpty } } })
                async let reply = connection.ask("TEARDOWN", "*")
                try await Task.sleep(for: .milliseconds(200))
                #expect(receiver.methods.withLock { $0 } == ["FLUSH"])
                try await receiver.answer()
                #expect(try await reply.status == 200)
                #expect(receiver.methods.withLock { $0 } == ["FLUSH", "TEARDOWN"])
            }
        }
    }
}
