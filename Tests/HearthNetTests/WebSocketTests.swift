import HearthBase
import TestSupport
import Testing

@testable import HearthNet

@Suite struct WebSocketTests {
    @Test func derivesTheAcceptKeyOfRFC6455() {
        #expect(WebSocket.acceptKey(for: "dGhlIHNhbXBsZSBub25jZQ==") == "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=")
    }

    @Test func joinsFragmentsAroundAPing() throws {
        let framer = try WebSocketFramer(role: .client, limit: 100)
        let frames: [UInt8] = [0x01, 2, 0x48, 0xC3, 0x89, 0, 0x80, 1, 0xA9]
        #expect(frames.flatMap { framer.receive([$0]) } == ["Hé"])
        #expect(framer.takeOutput().prefix(2) == [0x8A, 0x80])
        for damaged in mutations(of: frames, count: 500) {
            _ = try WebSocketFramer(role: .client, limit: 100).receive(damaged)
        }
    }

    @Test(arguments: [[0x88, 0], [0x81, 1, 0xFF], [0x81, 101, 0x61]] as [[UInt8]])
    func closesOnAGoodbyeBadTextOrTooMuch(frame: [UInt8]) throws {
        let framer = try WebSocketFramer(role: .client, limit: 100)
        #expect(framer.receive(frame).isEmpty && !framer.isOpen)
    }

    @Test(.sealedNetwork) func echoesOverASocket() async throws {
        let echo: HTTPServer.Handler = { request in
            .webSocket(for: request, subprotocol: "echo") { socket in
                while let text = try? await socket.receive(), text != "bye" { try? await socket.send(text) }
            }
        }
        try await serving(echo) { url throws in
            let server = Endpoint(.loopback, port: try #require(WebAddress(url)).port)
            let socket = try await WebSocket.connect(to: server, path: "/", subprotocol: "echo", timeout: .seconds(30))
            for text in ["", "héllo", String(repeating: "x", count: 300_000)] {
                try await socket.send(text)
                #expect(try await socket.receive() == text)
            }
            try await socket.send("bye")
            #expect(try await socket.receive() == nil)
            let refusal = await #expect(throws: Failure.self) {
                try await WebSocket.connect(to: server, path: "/", subprotocol: "other", timeout: .seconds(30))
            }
            #expect(refusal?.kind == .unsupported)
        }
    }
}
