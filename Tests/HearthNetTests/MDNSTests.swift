import HearthBase
import TestSupport
import Testing

@testable import HearthNet

@Suite struct MDNSTests {
    static let here = IPv4Address(bits: 0xC0A8_4D01)
    static let there = IPv4Address(bits: 0xC0A8_4D02)
    static let service = MDNSService(name: "Ann's Mac v1.2", type: "_beamctl._tcp", port: 52345, text: ["whep": "8722"])
    let claim = MDNSClaim(host: "hearthcast", services: [service])

    @Test func compressedNamesAreFollowedAndLoopsRefused() throws {
        let header = "0000 8400 0000 0001 0000 0000"
        let message = try DNSMessage.parse(
            [UInt8](hex: header + "025f61 056c6f63616c 00 000c 0001 00000078 0004 0162 c00c"))
        #expect(
            message.answers == [DNSRecord(name: DNSName(local: "_A"), content: .pointer(DNSName("b", local: "_a")))])
        #expect(throws: ByteReader.Truncated.self) { try DNSMessage.parse([UInt8](hex: header + "0161 c00c")) }
    }

    @Test func messagesRoundTripAndDamageNeverTraps() throws {
        var cache = MDNSCache(type: Self.service.type)
        for message in [claim.announcement(at: Self.here), claim.probe(at: Self.here)] {
            #expect(try DNSMessage.parse(message.bytes) == message)
            // Damage that is refused is harmless.
            for damaged in mutations(of: message.bytes, count: 300).compactMap({ try? DNSMessage.parse($0) }) {
                _ = cache.add(damaged, from: Self.there, now: .now)
                #expect(claim.response(to: damaged, at: Self.here)?.isResponse != false)
            }
        }
    }

    @Test(
        arguments: [("HEARTHCAST", 1, [1]), ("hearthcast", 28, [47]), ("other", 1, []), ("_beamctl._tcp", 12, [12])]
            as [(String, UInt16, [UInt16])])
    func questionsGetTheirAnswers(name: String, type: UInt16, expected: [UInt16]) {
        let query = DNSMessage(questions: [.init(name: DNSName(local: name), type: type)])
        #expect(claim.response(to: query, at: Self.here)?.answers.map(\.type) ?? [] == expected)
    }

    @Test func aKnownAnswerIsNotRepeated() {
        var query = MDNSCache(type: Self.service.type).query
        query.answers = claim.records(at: Self.here)
        #expect(claim.response(to: query, at: Self.here) == nil)
    }

    @Test func aConflictLeadsToTheNextName() throws {
        var claim = claim
        #expect(claim.conflict(in: claim.announcement(at: Self.here), addresses: [Self.here]) == nil)
        #expect(claim.conflict(in: claim.announcement(at: Self.there, isGoodbye: true), addresses: [Self.here]) == nil)
        #expect(claim.defers(to: claim.probe(at: Self.there), at: Self.here))
        #expect(!claim.defers(to: claim.probe(at: Self.here), at: Self.there))
        let rival = claim.announcement(at: Self.there)
        claim.giveUp(try #require(claim.conflict(in: rival, addresses: [Self.here])))
        #expect(claim.host == "hearthcast-2")
        claim.giveUp(try #require(claim.conflict(in: rival, addresses: [Self.here])))
        #expect(claim.records(at: Self.here)[2].name.labels[0] == "Ann's Mac v1.2 (2)")
    }

    @Test func manyHostsThatStartTogetherDoNotCountPastEachOther() {
        let fourthNames = (0..<16).map { _ in
            var claim = claim
            for _ in 1...3 { claim.giveUp(DNSName(claim.host)) }
            return claim.host
        }
        #expect(Set(fourthNames).count > 8)

        var startup = MDNSStartup(now: .now)
        let now = ContinuousClock.now
        #expect(startup.advance(now: now) == .probe)
        for _ in 1...30 { startup.noteLostTie(now: now) }
        #expect(startup.due == now + .seconds(1))
    }

    @Test func aBrowserAsksOftenAtFirstAndThenTwiceAMinute() {
        let start = ContinuousClock.now
        var browser = MDNSBrowser(type: Self.service.type, now: start)
        var times: [Double] = []
        for now in (0..<200).map({ start + .milliseconds(500 * $0) }) where browser.tick(now: now) != nil {
            times.append((now - start).inSeconds)
        }
        #expect(times == [0, 0.5, 1.5, 3.5, 7.5, 15.5, 31.5, 61.5, 91.5])
    }

    @Test func sightingsComeAndGo() {
        var cache = MDNSCache(type: Self.service.type)
        let now = ContinuousClock.now
        let pointer = DNSMessage(isResponse: true, answers: [claim.records(at: Self.here)[1]])
        #expect(cache.add(pointer, from: Self.there, now: now).map(\.type) == [33, 16])
        #expect(cache.add(claim.announcement(at: Self.here), from: Self.there, now: now).isEmpty)
        _ = cache.add(claim.announcement(at: Self.here, isGoodbye: true), from: Self.here, now: now)
        #expect(cache.sightings == [MDNSSighting(service: Self.service, address: Self.there)])
        var expiring = cache
        expiring.expire(now: now + .seconds(101))
        _ = cache.add(claim.announcement(at: Self.here, isGoodbye: true), from: Self.there, now: now)
        #expect(cache.sightings.isEmpty && expiring.sightings.isEmpty)
    }
}
