import HearthBase
import HearthNet
import Synchronization
import TestSupport
import Testing

@testable import UPnPKit

@Suite struct SubscribersTests {
    static let home = NetworkInterface(
        name: "eth0", index: 2, address: IPv4Address(bits: 0xC0A8_4D01), netmask: IPv4Address(bits: 0xFFFF_FF00))
    static let loopback = NetworkInterface(
        name: "lo", index: 1, address: .loopback, netmask: IPv4Address(bits: 0xFF00_0000))

    let service = HostedService(OpenHome.Time.self) { _, _ in [] }
    let subscribers = Subscribers()

    func send(_ headers: HTTPHeaders, method: String = "SUBSCRIBE", on interface: NetworkInterface = loopback)
        -> HTTPResponse
    {
        subscribers.respond(to: HTTPRequest(method, "/", headers: headers), for: service, on: interface)
    }

    @Test(
        arguments: [
            (["NT": "upnp:event", "CALLBACK": "<http://192.168.77.2:1/a><http://192.168.77.3/b>"], 200),
            (["NT": "upnp:event", "CALLBACK": "<http://192.168.78.2/>"], 412),
            (["NT": "upnp:event", "CALLBACK": "<http://192.168.77.2/><http://127.0.0.1/>"], 412),
            (["NT": "upnp:event", "CALLBACK": "<http://192.168.77.2@127.0.0.1/>"], 412),
            (["NT": "upnp:event", "CALLBACK": "<http://tv.local/>"], 412),
            (["NT": "upnp:event", "CALLBACK": "http://192.168.77.2/"], 412),
            (["NT": "upnp:event"], 412),
            (["NT": "other", "CALLBACK": "<http://192.168.77.2/>"], 412),
            (["SID": "uuid:unknown"], 412),
            (["SID": "uuid:unknown", "NT": "upnp:event"], 400),
        ] as [(HTTPHeaders, Int)])
    func checksRequests(headers: HTTPHeaders, status: Int) { #expect(send(headers, on: Self.home).status == status) }

    @Test(arguments: [("Second-60", "Second-60"), ("Second-infinite", "Second-1800"), ("Second--1", "Second-1800")])
    func renewsUntilCancelled(asked: String, granted: String) throws {
        let sid = try #require(send(["NT": "upnp:event", "CALLBACK": "<http://127.0.0.1/>"]).headers["SID"])
        #expect(send(["SID": sid, "TIMEOUT": asked]).headers["TIMEOUT"] == granted)
        #expect(send(["SID": sid], method: "UNSUBSCRIBE").status == 200)
        #expect(send(["SID": sid]).status == 412)
    }

    @Test func refusesPastTheLimit() {
        let statuses = (0...Limits.subscriptions).map { _ in
            send(["NT": "upnp:event", "CALLBACK": "<http://127.0.0.1/>"]).status
        }
        #expect(statuses == repeatElement(200, count: Limits.subscriptions) + [503])
    }

    @Test func theSequenceWrapsToOne() { #expect(EventSequence.number(after: .max) == 1) }

    @Test(.sealedNetwork) func eventsComeInOrderBesideASubscriberThatHangs() async throws {
        let received = Mutex<[(sequence: String?, values: [String: String])]>([])
        let subscriber: HTTPServer.Handler = { request in
            if request.path == "/hangs" { await untilCancelled() }
            received.withLock { $0.append((request.headers["SEQ"], PropertySet.changes(in: request.body))) }
            return HTTPResponse()
        }
        try await serving(subscriber) { url in
            try await running({ await subscribers.run() }) {
                service.events.publish(["Seconds": 1])
                for path in ["/hangs", "/reads"] {
                    send(["NT": "upnp:event", "CALLBACK": "<\(url)\(path)>"]).afterSending?()
                }
                try await eventually("the first event came") { received.withLock { $0.count == 1 } }
                service.events.publish(["Seconds": 2])
                try await eventually("the change came") { received.withLock { $0.count >= 2 } }
                let events = received.withLock { $0 }
                #expect(events.map(\.sequence) == ["0", "1"])
                #expect(
                    events.map(\.values) == [["TrackCount": "0", "Duration": "0", "Seconds": "1"], ["Seconds": "2"]])
            }
        }
    }
}
