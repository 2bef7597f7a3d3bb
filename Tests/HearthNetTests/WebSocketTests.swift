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

    @Test func binaryMessagesAreFramedAsInRFC6455() throws {
        let framer = try WebSocketFramer(role: .server, limit: 100)
        try framer.queue(.binary([0, 0xFF]))
        try framer.queue(.binary([]))
        #expect(framer.takeOutput() == [0x82, 2, 0, 0xFF, 0x82, 0])
        let long = [UInt8](0...255)
        try framer.queue(.binary(long))
        #expect(framer.takeOutput() == [0x82, 0x7E, 0x01, 0x00] + long)

        // FF 00 in two masked fragments, which is not UTF-8, and then the RFC's masked "Hello".
        let frames = [UInt8](hex: "02 81 01020304 fe  80 81 05060708 05  81 85 37fa213d 7f9f4d5158")
        #expect(framer.receive(frames) == [.binary([0xFF, 0]), .text("Hello")])
    }

    @Test(.sealedNetwork) func binaryAndTextKeepTheirKindAndOrder() async throws {
        let echo: HTTPServer.Handler = { request in
            .webSocket(for: request) { socket in
                // A failure shows as a missing echo.
                while let message = try? await socket.receiveMessage() { try? await socket.send(message: message) }
            }
        }
        try await serving(echo) { url throws in
            let server = Endpoint(.loopback, port: try #require(WebAddress(url)).port)
            let socket = try await WebSocket.connect(to: server, path: "/", timeout: .seconds(30))
            let messages: [WebSocket.Message] = [.binary([]), "a", .binary(.random(count: 300_000))]
            for message in messages {
                try await socket.send(message: message)
                #expect(try await socket.receiveMessage() == message)
            }
            try await socket.send(binary: [1])
            try await socket.send("text")
            #expect(try await socket.receive() == "text")
            await socket.close()
        }
    }

    @Test(.sealedNetwork) func echoesOverASocket() async throws {
        let echo: HTTPServer.Handler = { request in
            .webSocket(for: request, subprotocol: "echo") { socket in
                // A failure shows as a missing echo.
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
