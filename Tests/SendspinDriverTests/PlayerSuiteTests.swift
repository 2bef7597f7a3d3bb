import HearthBase
import HearthNet
import Hub
import HubCore
import HubTestSupport
import MediaModel
import SendspinSimulator
import SimulatorSupport
import TestSupport
import Testing

@Suite(.sealedNetwork) struct PlayerSuiteTests {
    @Test(arguments: PlayerCheck.allCases) func speaker(_ check: PlayerCheck) async throws {
        let rig = try SpeakerRig()
        try await check.run(on: rig)
        #expect(rig.speaker.faults == [])
    }
}

private struct SpeakerRig: PlayerRig {
    let clock = StillClock()
    let speaker: SimulatedSpeaker

    init() throws { speaker = try .make("Speaker", clock: clock) }

    let features: Set<Feature> = [.play, .audio, .live, .seek, .gapless, .volume, .sync]
    let repliesToCommands = false
    let takesSamples = true
    var addresses: [String] { [speaker.location] }
    var soundClock: any SoundClock { clock }
    var stationSound: EndlessSound { .wav }

    func run(beside hub: Hub) async throws { try await speaker.run() }
    func facts() -> PlayerFacts { speaker.facts }
    func advance(by seconds: Double) async throws { try await clock.play(for: seconds, on: [speaker]) }
    func enter(_ mood: Mood) { speaker.mood.set(mood) }
}
