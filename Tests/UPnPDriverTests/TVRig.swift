import Hub
import HubCore
import HubTestSupport
import SimulatorSupport
import UPnPSimulator

/// A plain DLNA renderer.
struct TVRig: PlayerRig {
    let features: Set<Feature> = [.play, .audio, .video, .photos, .live, .seek, .gapless, .volume, .inspect]
    let tv: SimulatedTV
    private let clock = SimulatedClock(isRunning: false)

    init(habits: [String] = []) throws { tv = try SimulatedTV(habits: habits, on: .sealed, clock: clock) }

    var addresses: [String] { [tv.location] }

    func run(beside hub: Hub) async throws { try await tv.run() }
    func facts() -> PlayerFacts { tv.facts }
    func enter(_ mood: Mood) { tv.mood.set(mood) }
    func advance(by seconds: Double) { clock.advance(by: .seconds(seconds)) }
}
