import Hub
import HubCore
import HubTestSupport
import TestSupport
import Testing

@Suite(.sealedNetwork) struct HangingSourceTests {
    /// A timeout may also mean that the player has gone, which would end the queue.
    @Test func aSourceThatHangsCostsOnlyItsOwnEntry() async throws {
        let lantern = Lantern(.speaker, hangingOn: ["Two"])
        let deck = lantern.parts[0].deck
        let media = try TestMedia()
        try await withHub(drivers: [LanternDriver.self]) { hub in
            let player = PlayerControls(try await hub.add(lantern.address), of: hub)
            try await player.play(media.songs("One", "Two", "Three", seconds: 1).map(\.path), when: .last)
            try await player.send(.resume)
            deck.advance(by: 1)
            try await eventually(
                "the third entry plays", reading: { deck.facts.played }, until: { $0 == ["One", "Three"] })
            #expect(try await player.status().problem?.hasPrefix("Two was not played.") == true)
            #expect(try await player.send(.stop).state == .stopped)
        }
    }
}
