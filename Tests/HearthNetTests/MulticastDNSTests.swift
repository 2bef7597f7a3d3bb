import HearthBase
import TestSupport
import Testing

@testable import HearthNet

@Suite(.sealedNetwork, .timeLimit(.minutes(1))) struct MulticastDNSTests {
    private let service = MDNSTests.service
    private let network = Network()

    private func waitFor(_ services: [MDNSService], in mdns: MulticastDNS) async {
        let expected = services.map { MDNSSighting(service: $0, address: MDNSTests.here) }
        #expect(await mdns.sightings(of: service.type).contains(expected))
    }

    @Test func aBrowserFindsAResponder() async throws {
        let responder = MulticastDNS(network: network, host: "unit-test")
        let browser = MulticastDNS(network: network, host: "unused")
        _ = responder.announce(service)
        try await race(responder.run, browser.run) { await waitFor([service], in: browser) }
    }

    @Test func itSeesItsOwnServiceComeChangeAndGo() async throws {
        let mdns = MulticastDNS(network: network, host: "unit-test")
        let reader = mdns.sightings(of: service.type)
        try await race(mdns.run) {
            let announcement = mdns.announce(service)
            await waitFor([service], in: mdns)
            var changed = service
            changed.port = 1
            changed.text = ["a": "b"]
            announcement.update(changed)
            await waitFor([changed], in: mdns)
            changed.name = "Renamed"
            announcement.update(changed)
            await waitFor([changed], in: mdns)
            announcement.withdraw()
            await waitFor([], in: mdns)
        }
        withExtendedLifetime(reader) {}
    }

    @Test func itSaysGoodbyeWhenCancelledAndCanRunAgain() async throws {
        let responder = MulticastDNS(network: network, host: "unit-test")
        let browser = MulticastDNS(network: network, host: "unused")
        let reader = browser.sightings(of: service.type)
        _ = responder.announce(service)
        try await race(browser.run) {
            for _ in 0..<2 {
                try await race(responder.run) {
                    await waitFor([service], in: browser)
                    #expect(await #expect(throws: Failure.self) { try await responder.run() }?.kind == .conflict)
                }
                await waitFor([], in: browser)
            }
        }
        withExtendedLifetime(reader) {}
    }

    @Test func browsingEndsWithItsLastReader() async throws {
        let mdns = MulticastDNS(network: network, host: "unused")
        let listener = try MDNSSocket(network: network)
        listener.join()
        _ = mdns.sightings(of: "_dropped._tcp")
        let reader = mdns.sightings(of: "_read._tcp")
        try await race(mdns.run) {
            for _ in 0..<2 {
                let arrival = try await listener.receive()
                #expect(arrival.message == MDNSCache(type: "_read._tcp").query)
            }
        }
        withExtendedLifetime(reader) {}
    }
}
