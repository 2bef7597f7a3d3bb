import HearthBase
import HearthNet
import Synchronization
import TestSupport
import Testing
import UPnPKit

/// Renderers that change while they are being read.
@Suite(.sealedNetwork) struct TransportClientTests {
    private static let serviceType = "urn:schemas-upnp-org:service:AVTransport:1"

    private let callback = Promise<String>()

    private func withClient(
        answering outputs: @escaping @Sendable (_ action: String) async throws -> SOAPArguments,
        _ body: (TransportClient) async throws -> Void
    ) async throws {
        let renderer: HTTPServer.Handler = { request in
            guard let action = request.headers["SOAPACTION"]?.dropLast().split(once: "#")?.after else {
                if let url = request.headers["CALLBACK"] { callback.succeed(String(url.dropFirst().dropLast())) }
                return HTTPResponse(headers: ["SID": "uuid:1", "TIMEOUT": "Second-300"])
            }
            let arguments = try await outputs(String(action))
            let reply = SOAP.response(String(action), serviceType: Self.serviceType, arguments: arguments)
            return HTTPResponse(200, body: .bytes(reply))
        }
        try await serving(renderer) { origin in
            let text = """
                <root><device><serviceList><service><serviceType>\(Self.serviceType)</serviceType>
                <controlURL>c</controlURL><eventSubURL>e</eventSubURL></service></serviceList></device></root>
                """
            let description = try DeviceDescription(parsing: Array(text.utf8), location: #require(WebAddress(origin)))
            try await body(TransportClient(#require(RemoteService(AVTransport.self, of: description))))
        }
    }

    private func announce(next: String) async throws {
        let property = "<NextAVTransportURI>\(next)</NextAVTransportURI>"
        let body = "<e:propertyset><e:property>\(property)</e:property></e:propertyset>"
        _ = try await HTTPCall("NOTIFY", callback.value, headers: ["SEQ": "0"], body: Array(body.utf8)).send()
    }

    @Test func aReplyThatAnEventOvertookDoesNotStand() async throws {
        let server = try HTTPServer(address: .loopback, port: 0)
        let inbox = EventInbox { server.port }
        let eventTaken = Promise<Void>()
        let mediaQueries = Atomic(0)
        try await withClient { action in
            guard action == "GetMediaInfo" else { return [:] }
            guard mediaQueries.add(1, ordering: .relaxed).newValue == 1 else { return ["NextURI": "http://h/new"] }
            try await announce(next: "http://h/new")
            try await eventTaken.value
            return ["NextURI": "http://h/old"]
        } _: { client in
            try await running({ try await server.run { try await inbox.receive($0) } }) {
                try await running({ await client.follow(inbox: inbox) { eventTaken.succeed(()) } }) {
                    _ = try await client.read()
                    #expect(try await client.read().nextURI == "http://h/new")
                    // From then on the events are trusted.
                    _ = try await client.read()
                    let count = mediaQueries.load(ordering: .relaxed)
                    #expect(count == 2)
                }
            }
        }
    }

    @Test func aTrackThatEndsBetweenTwoQueriesIsNotTakenToPlayFromItsStart() async throws {
        let hasEnded = Atomic(false)
        try await withClient { action in
            guard action == "GetTransportInfo" || action == "GetPositionInfo" else { return [:] }
            let isOver = hasEnded.exchange(true, ordering: .relaxed)
            if action == "GetPositionInfo" { return ["RelTime": isOver ? "0:00:00" : "0:01:39"] }
            return ["CurrentTransportState": isOver ? "STOPPED" : "PLAYING"]
        } _: { client in
            let state = try await client.read()
            #expect(state.transport == .stopped)
            #expect(state.position == 99)
        }
    }
}
