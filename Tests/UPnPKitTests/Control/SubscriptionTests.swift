import HearthNet
import Synchronization
import TestSupport
import Testing
import UPnPKit

@Suite(.sealedNetwork) struct SubscriptionTests {
    /// A device that sends its first event before it answers SUBSCRIBE, and grants one second at a time.
    private final class Device: Sendable {
        let callbacks = Mutex<[String]>([])
        let requests = Mutex<[String]>([])
        let forgets = Atomic(false)
        let delivered = Mutex<[String]>([])

        func answer(_ request: HTTPRequest) async throws -> HTTPResponse {
            let count = requests.withLock { requests in
                requests.append("\(request.method) \(request.headers["SID"] ?? "new")")
                return requests.count
            }
            if let callback = request.headers["CALLBACK"] {
                callbacks.withLock { $0.append(String(callback.dropFirst().dropLast())) }
                try await notify(0)
            } else if forgets.exchange(false, ordering: .relaxed) {
                return HTTPResponse(412)
            }
            return HTTPResponse(headers: ["SID": "uuid:\(count)", "TIMEOUT": "Second-1"])
        }

        @discardableResult
        func notify(_ number: Int, to callback: String? = nil) async throws -> Int {
            let body = "<e:propertyset><e:property><N>\(number)</N></e:property></e:propertyset>"
            let url = callback ?? callbacks.withLock { $0.last } ?? ""
            return try await HTTPCall("NOTIFY", url, headers: ["SEQ": String(number)], body: Array(body.utf8)).send()
                .status
        }
    }

    private func subscribed(_ body: (Device) async throws -> Void) async throws -> Device {
        let device = Device()
        let server = try HTTPServer(address: .loopback, port: 0)
        let inbox = EventInbox { server.port }
        try await serving(device.answer) { origin in
            let text =
                "<root><device><serviceList><service><serviceType>t</serviceType><controlURL>c</controlURL><eventSubURL>e</"
            let description = try DeviceDescription(parsing: Array(text.utf8), location: #require(WebAddress(origin)))
            let subscription = Subscription(to: description.services.first.map(RemoteService.init))
            try await running({ try await server.run { try await inbox.receive($0) } }) {
                try await running({
                    await subscription.run(inbox: inbox) { changes in device.delivered.withLock { $0 += changes.values }
                    }
                }) {
                    try await eventually("events arrive") { subscription.isLive }
                    try await body(device)
                }
            }
        }
        return device
    }

    @Test func keepsAnEventThatBeatsTheReplyAndRenewsWithTheLatestID() async throws {
        let device = try await subscribed { device in
            try await eventually("it renews twice") { device.requests.withLock { $0.count >= 3 } }
        }
        #expect(device.delivered.withLock { $0 } == ["0"])
        let requests = device.requests.withLock { $0 }
        #expect(requests.prefix(3) == ["SUBSCRIBE new", "SUBSCRIBE uuid:1", "SUBSCRIBE uuid:2"])
    }

    @Test func subscribesAfreshAfterAGap() async throws {
        _ = try await subscribed { device in
            try await device.notify(1)
            try await device.notify(3)
            try await eventually("the whole state comes again") {
                device.delivered.withLock { $0 == ["0", "1", "3", "0"] }
            }
            #expect(try await device.notify(4, to: device.callbacks.withLock { $0.first }) == 412)
        }
    }

    @Test func subscribesAfreshWhenTheDeviceHasForgotten() async throws {
        _ = try await subscribed { device in
            device.forgets.store(true, ordering: .relaxed)
            try await eventually("the whole state comes again") { device.delivered.withLock { $0 == ["0", "0"] } }
        }
    }
}
