import HearthBase
import Hub
import HubCore
import HubTestSupport
import TestSupport
import Testing

/// A facet that is of no use until its driver has credentials for it.
@Suite(.sealedNetwork) struct PairedFacetTests {
    private let drivers: [any DeviceDriver.Type] = [LanternDriver.self]
    private let media: TestMedia
    private var locked = Lantern.Part.speaker

    init() throws {
        media = try TestMedia()
        locked.needsPairing = true
    }

    @Test func itIsListedButRefusesUntilItIsPaired() async throws {
        let lantern = Lantern(locked)
        let song = try media.song("One")
        try await withHub(drivers: drivers) { hub in
            let device = try await hub.add(lantern.address)
            #expect(device.summary.features == [.play, .audio])
            let player = PlayerControls(device, of: hub)
            let refusal = Failure(.forbidden, "Porch Lantern cannot play until it is paired with the hub.")
            await #expect(throws: refusal) { try await player.play(song.path) }
            #expect(locked.deck.facts.played == [])

            try await pair(lantern, with: hub)
            #expect(try await player.play(song.path).state == .playing)
            #expect(locked.deck.facts.played == ["One"])
        }
    }

    @Test func aLesserFacetServesUntilThen() async throws {
        let lantern = Lantern(locked, .screen)
        try await withHub(drivers: drivers) { hub in
            let player = PlayerControls(try await hub.add(lantern.address), of: hub)
            try await player.play(media.song("One").path)
            try await pair(lantern, with: hub)
            try await player.play(media.song("Two").path)
            #expect(lantern.parts.map(\.deck.facts.played) == [["Two"], ["One"]])
        }
    }

    @Test func credentialsOutliveTheHubAndGoWhenTheDeviceIsForgotten() async throws {
        let lantern = Lantern(locked, .remote)
        let ids = lantern.parts.map(lantern.facetID)
        let state = try TemporaryFolder()
        try await withHub(state: state, drivers: drivers) { hub in
            for id in ids + ["another"] { try hub.devices.credentials.set("secret", of: id) }
            try await hub.add(lantern.address)
        }
        try await withHub(state: state, isServing: false, drivers: drivers) { hub in
            let device = try await hub.add(lantern.address)
            #expect(device.offering(.play) != nil)
            try await hub.forget(device)
            #expect(try ids.map(hub.devices.credentials.secret) == [nil, nil])
            #expect(try hub.devices.credentials.secret(of: "another") == "secret")
            #expect(try await hub.add(lantern.address).offering(.play) == nil)
        }
    }

    private func pair(_ lantern: Lantern, with hub: Hub) async throws {
        try hub.devices.credentials.set("secret", of: lantern.facetID(of: locked))
        await hub.devices.discovery.confirm(hub.devices.all, within: .seconds(30))
    }
}
