import AirPlaySimulator
import HubCore
import HubTestSupport
import SimulatorSupport
import TestSupport
import Testing

@Suite(.sealedNetwork) struct TakeoverTests {
    @Test func aSpeakerThatHangsUpIsLeftAloneUntilTheUserResumes() async throws {
        let rig = try AirPlayRig()
        try await rig.withPlayer { player in
            let media = try TestMedia()
            let song = try media.song("One")
            try await player.play(song.path)
            try await eventually("it plays", reading: rig.facts) { $0.heard == song.level }
            rig.speaker.hangUp()
            try await player.status("a pause") { $0.state == .paused }
            #expect(try await rig.facts().state == .stopped)
            try await player.send(.resume)
            try await eventually("it plays again", reading: rig.facts) { $0.heard == song.level }
        }
    }
}
