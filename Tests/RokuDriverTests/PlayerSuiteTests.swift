import Hub
import HubCore
import HubTestSupport
import RokuSimulator
import SimulatorSupport
import TestSupport
import Testing

@Suite(.sealedNetwork) struct PlayerSuiteTests {
    @Test(arguments: PlayerCheck.allCases) func roku(_ check: PlayerCheck) async throws {
        try await check.run(on: RokuRig())
    }
}

private struct RokuRig: PlayerRig {
    let features: Set<Feature> = [
        .play, .audio, .video, .photos, .live, .links, .seek, .gapless, .volume, .keys, .text, .power, .apps, .channels,
        .state, .listen,
    ]
    let appLink: String? = "https://youtu.be/aqz-KE-bpKQ"
    let showsPhotosAsVideo = true
    let withdrawsNext = false
    private let clock = SimulatedClock(isRunning: false)
    private let roku: SimulatedRoku

    init() throws { roku = try SimulatedRoku(clock: clock, fetchesMedia: true) }

    var addresses: [String] { ["\(roku.endpoint)"] }

    func run(beside hub: Hub) async throws { try await roku.run() }
    func facts() async -> PlayerFacts { await roku.facts }
    func enter(_ mood: Mood) { roku.mood.set(mood) }

    func advance(by seconds: Double) async {
        clock.advance(by: .seconds(seconds))
        await roku.change { _ in }
    }
}
