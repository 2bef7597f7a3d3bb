import HearthBase
import HearthNet
import Synchronization
import TestSupport
import Testing
import UPnPKit

@Suite(.sealedNetwork) struct SubscriptionAddressTests {
    /// No other test uses this part of loopback, so a route to it changes the hub's address for this one alone.
    private static let host = "127.77.0.9"

    private func route(_ verb: String, from source: String) async throws {
        let command = ["ip", "route", verb, "local", Self.host, "dev", "lo", "src", source, "table", "local"]
        _ = try await ChildProcess.run(command, timeout: .seconds(30))
    }

    @Test func subscribesAfreshWhenTheHubsAddressHasChanged() async throws {
        try await route("replace", from: "127.77.0.1")
        await #expect(throws: Never.self) {
            let requests = try await requests { try await route("replace", from: "127.77.0.2") }
            #expect(requests.prefix(2) == ["http://127.77.0.1:9", "http://127.77.0.2:9"])
        }
        try await route("replace", from: "127.77.0.2")
        try await route("delete", from: "127.77.0.2")
    }

    /// Each SUBSCRIBE, as its callback's origin or as `renewal`, until one has followed `change`.
    private func requests(around change: () async throws -> Void) async throws -> [String] {
        let server = try HTTPServer(address: #require(IPv4Address(Self.host)), port: 0)
        let seen = Mutex<[String]>([])
        let device: HTTPServer.Handler = { request in
            let callback = request.headers["CALLBACK"].flatMap { WebAddress(String($0.dropFirst().dropLast())) }
            if request.method == "SUBSCRIBE" {
                seen.withLock { $0.append(callback.map { "http://\($0.authority)" } ?? "renewal") }
            }
            return HTTPResponse(headers: ["SID": "uuid:1", "TIMEOUT": "Second-300"])
        }
        let text = """
            <root><device><serviceList><service><serviceType>t</serviceType><controlURL>c</controlURL>
            <eventSubURL>e</eventSubURL></service></serviceList></device></root>
            """
        let description = try DeviceDescription(
            parsing: Array(text.utf8), location: #require(WebAddress("http://\(Self.host):\(server.port)/")))
        let subscription = Subscription(to: description.services.first.map(RemoteService.init))
        let clock = TestClock()
        try await running({ try await server.run(device) }) {
            // The device sends no events, so nothing calls the inbox's port.
            try await running({ await subscription.run(inbox: EventInbox { 9 }, clock: clock) { _ in } }) {
                try await eventually("it waits to renew") { clock.sleeps == [.seconds(150)] }
                try await change()
                try await eventually("it asks again") {
                    clock.advance(by: clock.sleeps.first ?? .zero)
                    return seen.withLock { $0.count > 1 }
                }
            }
        }
        return seen.withLock { $0 }
    }
}
