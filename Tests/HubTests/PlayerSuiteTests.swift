import HearthBase
import Hub
import HubCore
import HubTestSupport
import SimulatorSupport
import TestSupport
import Testing

/// The players that belong to no driver of the product's.
@Suite(.sealedNetwork) struct PlayerSuiteTests {
    @Test(arguments: PlayerCheck.allCases) func browserTab(_ check: PlayerCheck) async throws {
        try await check.run(on: TabRig())
    }

    /// It declares so little that it meets each refusal.
    @Test(arguments: PlayerCheck.allCases) func madeUpSpeaker(_ check: PlayerCheck) async throws {
        try await check.run(on: LanternRig(), drivers: [LanternDriver.self])
    }
}

private struct LanternRig: PlayerRig {
    let features: Set<Feature> = [.play, .audio]
    let stationSound = EndlessSound.wav
    private let lantern = Lantern(.speaker)

    var addresses: [String] { [lantern.address] }

    func run(beside hub: Hub) async { await untilCancelled() }
    func facts() -> PlayerFacts { lantern.parts[0].deck.facts }
    func enter(_ mood: Mood) { lantern.mood.set(mood) }
    func advance(by seconds: Double) { lantern.parts[0].deck.advance(by: seconds) }
}
