import HearthBase
import HearthNet
import TestSupport
import Testing

@testable import RokuKit

@Suite(.sealedNetwork, .timeLimit(.minutes(1))) struct ConnectionTests {
    @Test(arguments: [true, false]) func usesECP2WhereOffered(isOffered: Bool) async throws {
        try await withRoku("ecp2 \(isOffered)") { tv, client throws in
            try await client.press([.home, .select])
            try await client.type("a +é😀")
            #expect(await tv.keys == ["Home", "Select", "Lit_a", "Lit_ ", "Lit_+", "Lit_é", "Lit_😀"])
            #expect(await Set(tv.journal.map { $0["via"] }) == [isOffered ? "ecp-2" : "http"])
        }
    }

    @Test(arguments: [true, false]) func neverReplaysAKeyThatMayHaveArrived(overECP2: Bool) async throws {
        try await withRoku("ecp2 \(overECP2)", "cut-after-keys 2") { tv, client throws in
            await #expect(throws: RokuFailure.unconfirmed) { try await client.press([.home, .volumeUp, .select]) }
            try await client.press([.play])
            #expect(await tv.keys == ["Home", "VolumeUp", "Play"])
        }
    }

    @Test func reconnectsAfterAHangUp() async throws {
        try await withRoku { tv, client throws in
            try await client.press([.home])
            try await tv.obey("hang-up")
            try await eventually("the loss is noticed") { await !client.link.isLive }
            try await client.press([.select])
            #expect(await tv.journal.map { $0["via"] } == ["ecp-2", "ecp-2"])
        }
    }

    @Test func sendsNothingToAnotherRokuAtTheAddress() async throws {
        try await withRoku { tv, _ throws in
            let client = RokuClient(tv.endpoint, serialNumber: "ANOTHER")
            await #expect(throws: Failure.self) { try await client.press([.powerOn]) }
            #expect(await tv.journal.isEmpty)
        }
    }

    @Test func matchesRepliesByID() async throws {
        let shuffler: HTTPServer.Handler = { request in
            .webSocket(for: request, subprotocol: "ecp-2") { socket in
                try? await socket.send(#"{"response":"authenticate","response-id":"0","status":"200"}"#)
                guard let first = try? await socket.receive(), let second = try? await socket.receive() else { return }
                for request in [second, first].compactMap({ try? ECP2Message(parsing: $0) }) {
                    let reply = ECPReply(body: Array((request["request"] ?? "").utf8))
                    try? await socket.send(#"{"notify":"sync-completed"}"#)
                    try? await socket.send(reply.message(answering: "", id: request["request-id"] ?? "").encoded())
                }
            }
        }
        try await serving(shuffler) { url throws in
            let session = try await ECP2Session.open(Endpoint(.loopback, port: try #require(WebAddress(url)).port))
            async let apps = session.send(.query(.apps), timeout: .seconds(30))
            async let icon = session.send(.icon(app: "1"), timeout: .seconds(30))
            let bodies = try await [apps, icon].map { String(decoding: $0.body, as: UTF8.self) }
            #expect(bodies == ["query-apps", "query-icon"])
        }
    }
}
