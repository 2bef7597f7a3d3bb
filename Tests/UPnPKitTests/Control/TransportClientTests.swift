import HearthBase
import HearthNet
import Synchronization
import TestSupport
import Testing
import UPnPKit

@Suite(.sealedNetwork) struct TransportClientTests {
    private static let serviceType = "urn:schemas-upnp-org:service:AVTransport:1"

    /// Its next track changes while its first answer to GetMediaInfo is on the way, and its event arrives first.
    private final class Renderer: Sendable {
        let callback = Promise<String>()
        let eventTaken = Promise<Void>()
        let mediaQueries = Atomic(0)

        func answer(_ request: HTTPRequest) async throws -> HTTPResponse {
            guard let header = request.headers["SOAPACTION"], let action = header.dropLast().split(once: "#")?.after
            else {
                if let url = request.headers["CALLBACK"] { callback.succeed(String(url.dropFirst().dropLast())) }
                return HTTPResponse(headers: ["SID": "uuid:1", "TIMEOUT": "Second-300"])
            }
            var outputs: SOAPArguments = [:]
            if action == "GetMediaInfo" {
                let isFirst = mediaQueries.add(1, ordering: .relaxed).oldValue == 0
                outputs = ["NextURI": isFirst ? "http://h/old" : "http://h/new"]
                if isFirst { try await announce(next: "http://h/new") }
            }
            let body = SOAP.response(String(action), serviceType: TransportClientTests.serviceType, arguments: outputs)
            return HTTPResponse(200, body: .bytes(body))
        }

        private func announce(next: String) async throws {
            let property = "<NextAVTransportURI>\(next)</NextAVTransportURI>"
            let body = "<e:propertyset><e:property>\(property)</e:property></e:propertyset>"
            _ = try await HTTPCall("NOTIFY", callback.value, headers: ["SEQ": "0"], body: Array(body.utf8)).send()
            try await eventTaken.value
        }
    }

    @Test func aReplyThatAnEventOvertookDoesNotStand() async throws {
        let renderer = Renderer()
        let server = try HTTPServer(address: .loopback, port: 0)
        let inbox = EventInbox { server.port }
        try await serving(renderer.answer) { origin in
            let text = """
                <root><device><serviceList><service><serviceType>\(Self.serviceType)</serviceType>
                <controlURL>c</controlURL><eventSubURL>e</eventSubURL></service></serviceList></device></root>
                """
            let description = try DeviceDescription(parsing: Array(text.utf8), location: #require(WebAddress(origin)))
            let client = TransportClient(try #require(RemoteService(AVTransport.self, of: description)))
            try await running({ try await server.run { try await inbox.receive($0) } }) {
                try await running({ await client.follow(inbox: inbox) { renderer.eventTaken.succeed(()) } }) {
                    _ = try await client.read()
                    #expect(try await client.read().nextURI == "http://h/new")
                    // From then on the events are trusted.
                    _ = try await client.read()
                    let queries = renderer.mediaQueries.load(ordering: .relaxed)
                    #expect(queries == 2)
                }
            }
        }
    }
}
