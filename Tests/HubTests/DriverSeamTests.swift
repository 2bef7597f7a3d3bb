import HearthBase
import HearthNet
import Hub
import HubCore
import HubTestSupport
import TestSupport
import Testing

/// A protocol that the product has never heard of needs only its driver.
@Suite(.sealedNetwork) struct DriverSeamTests {
    private let drivers: [any DeviceDriver.Type] = [LanternDriver.self]

    @Test func aDeviceIsListedForAsLongAsItsSignIsAnnounced() async throws {
        let lantern = Lantern(.speaker, .remote)
        let mdns = MulticastDNS(network: Network(), host: "lantern")
        let announcement = mdns.announce(MDNSService(name: "Porch", type: Lantern.serviceType, port: lantern.port))
        try await running(mdns.run) {
            try await withHub(drivers: drivers) { hub in
                let device = try await firstFound("it is found") { hub.devices.all.first { $0.facets.count == 2 } }
                #expect(device.name == lantern.name)
                #expect(device.summary.roles == [.remote, .player])
                #expect(device.summary.features == [.play, .audio, .keys])
                announcement.withdraw()
                try await eventually("it is away") { hub.devices[device.id]?.isOnline == false }
            }
        }
    }

    @Test func aDeviceIsAddedByAddressAndPlayedToByALaterCommand() async throws {
        let lantern = Lantern(.speaker)
        let state = try TemporaryFolder()
        let media = try TestMedia()
        let song = try media.song("One")
        let device = try await withHub(state: state, isServing: false, drivers: drivers) {
            try await $0.add(lantern.address)
        }
        #expect(device.summary.address == "192.168.77.2")
        try await withHub(state: state, isServing: false, drivers: drivers) { hub in
            #expect(hub.devices.all.map(\.summary.features) == [[.play, .audio]])
            #expect(try await PlayerControls(device, of: hub).play(song.path).state == .playing)
            try await eventually("it has fetched the song") { lantern.parts[0].deck.facts.fetched == song.head }
        }
        withExtendedLifetime(media) {}
    }

    @Test func doctorTellsWhatTheDriverFinds() async throws {
        let lantern = Lantern(.speaker, .remote)
        try await withHub(isServing: false, drivers: drivers) { hub in
            try await hub.add(lantern.address)
            let findings = await hub.diagnose().filter { $0.topic == LanternDriver.name }
            #expect(findings.map(\.message) == ["Porch Lantern is low on oil."])
            #expect(findings.map(\.advice) == ["Fill it."])
        }
    }

    @Test func aRemoteWithOnlyKeysRefusesTheRest() async throws {
        let lantern = Lantern(.remote)
        try await withHub(drivers: drivers) { hub in
            try await hub.add(lantern.address)
            try await hub.remotes.using(.keys, of: "porch") { try await $0.press(["brighter", "dimmer"]) }
            let noApps = Failure.cannot(.apps, device: lantern.name, advice: "It is only a lamp.")
            await #expect(throws: noApps) { try await hub.remotes.apps(on: "porch") }
            await #expect(throws: noApps) {
                try await hub.remotes.launch("12", contentID: nil, mediaType: nil, on: "porch")
            }
            await #expect(throws: Failure.cannot(.power, device: lantern.name)) {
                try await hub.remotes.setPower(on: true, of: "porch")
            }
            #expect(try await hub.remotes.channels(on: "porch").isEmpty)
            #expect(lantern.keys.withLock { $0 } == ["brighter", "dimmer"])
        }
    }
}
