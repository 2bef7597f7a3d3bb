import Testing

@testable import HearthNet

private let here = IPv4Address(bits: 0xC0A8_4D01)
private let there = IPv4Address(bits: 0xC0A8_4D02)
private let page = MDNSService(name: "Desk", type: "_http._tcp", port: 80)
private let beam = MDNSService(name: "Desk", type: "_beamctl._tcp", port: 81)
private let lamp = MDNSService(name: "Lamp", type: "_http._tcp", port: 82)

/// A responder in simulated time. It hears its own messages, as on a socket, and a rival defends its names.
private struct Link {
    var responder = MDNSResponder(host: "box")
    var now = ContinuousClock.now
    var rival = MDNSClaim(host: "rival")
    private var sent: [DNSMessage] = []

    mutating func add(_ service: MDNSService) -> MDNSResponder.Key { responder.add(service, now: now) }
    mutating func update(_ key: MDNSResponder.Key, to new: MDNSService) {
        send(responder.update(key, to: new, now: now))
    }
    mutating func remove(_ key: MDNSResponder.Key) { send(responder.remove(key, now: now)) }
    mutating func stop() { send(responder.stop(now: now)) }
    mutating func hear(_ response: DNSMessage) { send(responder.hear(response: response, addresses: [here], now: now)) }

    /// Lets time pass, and returns a line for each message sent since the last call.
    @discardableResult
    mutating func run(for duration: Duration = .seconds(20)) -> [String] {
        let end = now + duration
        while let due = responder.due, due <= end {
            now = max(now, due)
            send(responder.tick(now: now))
        }
        now = end
        return exchange(&sent, with: []).map(Self.describe)
    }

    /// The instance names with which a browser's query is answered.
    mutating func instances(of type: String) -> [String] {
        let answers = responder.answer(MDNSCache(type: type).query, at: here, isOneShot: true, now: now)?.answers ?? []
        return answers.compactMap { if case .pointer(let name) = $0.content { name.labels.first } else { nil } }
    }

    mutating func answers(forHost host: String) -> Bool {
        let query = DNSMessage(questions: [.init(name: DNSName(host), type: DNSRecord.Kind.address)])
        return responder.answer(query, at: here, isOneShot: true, now: now) != nil
    }

    private mutating func send(_ multicasts: [MDNSResponder.Multicast]) {
        for message in multicasts.map({ $0.message(at: here) }) {
            sent.append(message)
            if message.isResponse {
                hear(message)
            } else {
                responder.hear(probe: message, at: here, addresses: [here], now: now)
                if let defence = rival.response(to: message, at: there) { hear(defence) }
            }
        }
    }

    private static func describe(_ message: DNSMessage) -> String {
        let records = message.answers + message.authorities
        let response = records.first?.lifetime == 0 ? "goodbye" : "announce"
        let subjects = records.compactMap { record -> String? in
            switch record.content {
            case .address: record.name.labels[0]
            case .service(let port, _): "\(record.name.labels[0]):\(port)"
            case .text(let entries): entries.first
            default: nil
            }
        }
        return ([message.isResponse ? response : "probe"] + subjects).joined(separator: " ")
    }
}

private func times(_ count: Int, _ lines: String...) -> [String] { Array(repeatElement(lines, count: count).joined()) }

@Suite struct MDNSResponderTests {
    private var link = Link()

    @Test mutating func theHostNameIsClaimedOnlyWhileThereIsAService() {
        #expect(link.run() == [])
        #expect(link.answers(forHost: "box") == false)
        let key = link.add(page)
        #expect(link.run(for: .milliseconds(749)) == times(3, "probe box", "probe Desk:80"))
        #expect(link.instances(of: page.type) == [])
        #expect(link.run() == times(2, "announce box Desk:80"))
        #expect(link.answers(forHost: "box") == true)
        link.remove(key)
        #expect(link.run() == ["goodbye Desk:80", "goodbye box"])
        #expect(link.answers(forHost: "box") == false)
    }

    @Test mutating func aServiceComesAndGoesWithoutDisturbingAnother() {
        _ = link.add(page)
        link.run()
        let key = link.add(lamp)
        #expect(link.run(for: .milliseconds(600)) == times(3, "probe Lamp:82"))
        #expect(link.instances(of: page.type) == ["Desk"])
        #expect(link.run() == times(2, "announce box Lamp:82"))
        #expect(link.instances(of: page.type) == ["Desk", "Lamp"])
        link.remove(key)
        link.remove(key)
        link.update(key, to: beam)
        #expect(link.run() == ["goodbye Lamp:82"])
        #expect(link.instances(of: page.type) == ["Desk"])
    }

    @Test mutating func aServiceThatWasNeverAnnouncedNeedsNoGoodbye() {
        let key = link.add(page)
        link.run(for: .milliseconds(300))
        link.remove(key)
        #expect(link.run() == [])
    }

    @Test mutating func aNewPortOrTextIsAnnouncedAndALateEchoOfTheOldIsNoConflict() {
        let key = link.add(page)
        link.run()
        link.update(key, to: page)
        #expect(link.run() == [])
        link.update(key, to: MDNSService(name: "Desk", type: page.type, port: 90, text: ["a": "b"]))
        link.hear(MDNSClaim(host: "box", services: [page]).announcement(at: here))
        #expect(link.run() == times(2, "announce box Desk:90 a=b"))
    }

    @Test mutating func aNewNameIsProbedFor() {
        let key = link.add(page)
        link.run()
        link.update(key, to: lamp)
        #expect(link.run() == ["goodbye Desk:80"] + times(3, "probe Lamp:82") + times(2, "announce box Lamp:82"))
    }

    @Test mutating func servicesOfOneNameGiveWayTogetherAndOthersStay() {
        link.rival = MDNSClaim(host: "rival", services: [beam])
        let key = link.add(page)
        _ = link.add(lamp)
        link.run()
        _ = link.add(beam)
        let moved =
            times(3, "probe Desk (2):80", "probe Desk (2):81")
            + times(2, "announce box Desk (2):80", "announce box Desk (2):81")
        #expect(link.run() == ["probe Desk:81", "goodbye Desk:80"] + moved)
        #expect(link.instances(of: page.type) == ["Desk (2)", "Lamp"])

        link.update(key, to: MDNSService(name: "Desk", type: page.type, port: 90))
        #expect(link.run() == times(2, "announce box Desk (2):90"))
        _ = link.add(MDNSService(name: "Desk", type: "_ipp._tcp", port: 631))
        #expect(link.run().last == "announce box Desk (2):631")
    }

    @Test mutating func aHeldNameIsGivenUpOnlyIfTheRivalDefendsIt() {
        _ = link.add(page)
        link.run()
        let rival = MDNSClaim(host: "rival", services: [page])
        link.hear(rival.announcement(at: there))
        link.hear(rival.announcement(at: there))
        #expect(link.run() == times(3, "probe Desk:80") + times(2, "announce box Desk:80"))
        link.rival = rival
        link.hear(rival.announcement(at: there))
        #expect(link.run() == ["probe Desk:80"] + times(3, "probe Desk (2):80") + times(2, "announce box Desk (2):80"))
    }

    @Test mutating func aTakenHostNameLeavesTheServicesTheirs() {
        link.rival = MDNSClaim(host: "box")
        _ = link.add(page)
        #expect(link.run().filter { $0.hasPrefix("announce") } == times(2, "announce box-2 Desk:80"))
    }

    @Test mutating func theLoserOfATieWaitsASecond() {
        _ = link.add(page)
        link.run(for: .zero)
        link.responder.hear(probe: MDNSClaim(host: "box").probe(at: there), at: here, addresses: [here], now: link.now)
        #expect(link.run(for: .milliseconds(999)) == times(2, "probe Desk:80"))
        #expect(link.run() == times(3, "probe box") + times(2, "announce box Desk:80"))
    }

    @Test mutating func twoOfItsOwnServicesNeverShareANameAndType() {
        _ = link.add(page)
        _ = link.add(MDNSService(name: "DESK", type: page.type, port: 90))
        link.run()
        #expect(link.instances(of: page.type) == ["Desk", "DESK (2)"])
    }

    @Test mutating func afterAStopItStartsAfresh() {
        _ = link.add(page)
        let start = link.run()
        link.stop()
        link.responder.restart(now: link.now)
        #expect(link.run() == ["goodbye Desk:80", "goodbye box"] + start)
    }

    @Test func twoHostsNeverSendTheSameProbe() {
        let claim = MDNSClaim(host: "box", services: [page]).part([0], includingHost: false)
        #expect(claim.probe(at: here).bytes != claim.probe(at: there).bytes)
    }

    @Test func overlongTextReadsBackAsItIsHeld() throws {
        var service = page
        service.text = ["a": String(repeating: "é", count: 200)]
        let announcement = MDNSClaim(host: "box", services: [service]).announcement(at: here)
        #expect(try DNSMessage.parse(announcement.bytes) == announcement)
    }
}
