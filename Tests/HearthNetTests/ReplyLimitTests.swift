import HearthBase
import TestSupport
import Testing

@testable import HearthNet

@Suite(.sealedNetwork) struct ReplyLimitTests {
    /// Runs `body` with the address of a server that sends these bytes and hangs up.
    private func answering(_ reply: String, _ body: (String) async throws -> Void) async throws {
        let listener = try SocketListener(address: .loopback, port: 0)
        let serve: @Sendable () async -> Void = {
            await listener.serve { stream in
                _ = try await stream.read(until: [13, 10, 13, 10], limit: 4096)
                try await stream.write(Array(reply.utf8))
            }
        }
        try await running(serve) { try await body("http://127.0.0.1:\(listener.port)/") }
    }

    @Test(arguments: ["9223372036854775807", "2147483647", "4294967295"])
    func aMadeUpLengthIsUnknownAndTheBodyEndsWithTheConnection(length: String) async throws {
        try await answering("HTTP/1.1 200 OK\r\nContent-Length: \(length)\r\n\r\nsound") { url in
            let reply = try await HTTPCall("GET", url).stream()
            #expect(reply.head.totalLength == nil)
            #expect(try await reply.read(atLeast: 100) == Array("sound".utf8))
        }
    }

    @Test func aReplyThatWillBeTooLargeIsRefusedByItsHead() async throws {
        try await answering("HTTP/1.1 200 OK\r\nContent-Length: 2000000\r\n\r\n") { url in
            let failure = await #expect(throws: Failure.self) { try await HTTPCall("GET", url).send() }
            #expect(failure?.message.hasSuffix("more than the limit of 1 MB.") == true)
        }
    }

    @Test func theLargestPlaylistFitsBesideOtherRepliesFromItsMachine() async throws {
        let song = Budget.incomingReplies.claim(for: "127.0.0.1")
        try song.resize(to: Limits.replyBytes)
        let playlist = String(repeating: "#", count: Limits.playlistBytes)
        for (excess, expected) in [("", Limits.playlistBytes), ("#", nil)] {
            try await answering("HTTP/1.1 200 OK\r\n\r\n\(playlist)\(excess)") { url in
                let reply = try await HTTPCall("GET", url).stream().finish(after: [], limit: Limits.playlistBytes)
                #expect(reply?.body.count == expected)
            }
        }
        withExtendedLifetime(song) {}
    }

    @Test func headersAreBoundedTogether() async throws {
        let header = "Padding: \(String(repeating: "x", count: 30_000))\r\n"
        try await answering("HTTP/1.1 200 OK\r\n\(header)\(header)\(header)\r\n") { url in
            let failure = await #expect(throws: Failure.self) { try await HTTPCall("GET", url).send() }
            #expect(failure?.message.hasSuffix("more than 64 KB of headers.") == true)
        }
    }

    @Test func aRequestsWorkEndsWhenItsClientLeaves() async throws {
        let began = Promise<Void>()
        let ended = Promise<Void>()
        let handler: HTTPServer.Handler = { _ in
            began.succeed(())
            await untilCancelled()
            ended.succeed(())
            return .notFound
        }
        try await serving(handler) { url in
            try await race({ _ = try await HTTPCall("GET", url).send() }, { try await began.value })
            try await withDeadline(.seconds(30), waitingFor: "The handler") { try await ended.value }
        }
    }

    @Test(arguments: [("<a/>", XMLError.tooManyElements), (" a=''", .tooManyAttributes)])
    func aTreeThatWouldBeTooLargeIsRefused(part: String, error: XMLError) {
        #expect(throws: error) { try XMLElement.parse("<r>" + String(repeating: part, count: 500_001) + "</r>") }
    }
}
