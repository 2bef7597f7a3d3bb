import HearthBase
import HearthNet
import Testing

@testable import HubLive

@Suite struct GuestListTests {
    let now = ContinuousClock.now

    private func key(_ host: UInt32, _ secret: String = "secret") -> GuestList.Key {
        GuestList.Key(address: IPv4Address(bits: host), secret: secret)
    }

    private func ask(_ list: inout GuestList, _ key: GuestList.Key, transport: ScreenViewer.Transport = .webrtc) throws
    {
        try list.ask(key, name: "Guest", code: "123456", transport: transport, now: now)
    }

    private func refusal(_ work: () throws -> Void) -> Failure.Kind? {
        do { try work() } catch { return Failure(error).kind }
        return nil
    }

    @Test func aBrowserThatWaitsHasAtMostFourConnections() throws {
        var list = GuestList(approvesAll: false)
        try ask(&list, key(1))
        for _ in 0..<4 { _ = try list.connect(key(1), now: now) }
        #expect(refusal { _ = try list.connect(key(1), now: now) } == .limit)
        list.disconnect(key(1))
        #expect(refusal { _ = try list.connect(key(1), now: now) } == nil)
    }

    @Test func aDecisionMustNameOneViewer() throws {
        var list = GuestList(approvesAll: false)
        for host: UInt32 in [1, 2] { try ask(&list, key(host)) }
        #expect(refusal { try list.decide(nil, among: [.waiting], allows: true) } == .conflict)
        #expect(refusal { try list.decide("123456", among: [.waiting], allows: true) } == .conflict)
        #expect(refusal { try list.decide("3", among: [.waiting], allows: true) } == .notFound)
        try list.decide("2", among: [.waiting], allows: true)
        #expect(
            [1, 2, 3].map { host in refusal { _ = try list.seat(key(host), now: now) } } == [
                .forbidden, nil, .unpaired,
            ])
    }

    @Test func aViewersOwnCodeCannotPassForAnothersNumber() throws {
        var list = GuestList(approvesAll: false)
        try list.ask(key(1), name: "Guest", code: "3", transport: .webrtc, now: now)
        #expect(refusal { try list.decide("3", among: [.waiting], allows: true) } == .notFound)
    }

    @Test func aRemovedViewerCannotWalkBackInUnderANewName() throws {
        var list = GuestList(approvesAll: true)
        try ask(&list, key(1))
        try list.decide("1", among: [.approved], allows: false)
        for key in [key(1), key(1, "another"), key(2)] { try ask(&list, key) }
        #expect(list.viewers.map(\.state) == [.refused, .waiting, .approved])
    }

    @Test func waitingRequestsAreLimitedAndExpire() throws {
        var list = GuestList(approvesAll: false)
        #expect((0..<5).map { n in refusal { try ask(&list, key(1, "\(n)")) } } == [nil, nil, nil, nil, .tooFrequent])
        #expect((2..<40).count { host in refusal { try ask(&list, key(host)) } == nil } == 28)
        try list.decide("1", among: [.waiting], allows: true)
        _ = try list.check(key(2), now: now + .seconds(10))
        list.expire(now: now + .seconds(16))
        #expect(list.viewers.map(\.id) == [1, 5])
        list.expire(now: now + .seconds(601))
        #expect(list.viewers.isEmpty)
    }

    @Test(arguments: [ScreenViewer.Transport.webrtc, .tv])
    func aViewerWatchesUntilItsLastStreamEnds(transport: ScreenViewer.Transport) throws {
        var list = GuestList(approvesAll: true)
        try ask(&list, key(1), transport: transport)
        let first = try list.seat(key(1), now: now)
        let second = try list.seat(key(1), now: now)
        #expect((first === second) == (transport == .tv))
        list.noteWatching(key(1), in: second, isLight: false)
        list.release(first, of: key(1), now: now)
        #expect(list.viewers.map(\.state) == [.watching])
        list.release(second, of: key(1), now: now)
        #expect(list.viewers.map(\.state) == [.approved])
    }

    @Test(
        arguments: [
            (nil, ["Desk", "Desk 2"]), ("DESK", ["Desk"]), ("k 2", ["Desk 2"]), ("0.0.0.2", ["Desk 2"]), ("TV", []),
        ] as [(String?, [String])])
    func aHostIsChosenByNameOrAddress(text: String?, expected: [String]) {
        let hosts = [
            ScreenHost(name: "Desk", address: IPv4Address(bits: 1)),
            ScreenHost(name: "Desk 2", address: IPv4Address(bits: 2)),
        ]
        #expect(ScreenHost.matching(text, among: hosts).map(\.name) == expected)
    }
}
