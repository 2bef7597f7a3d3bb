import AirPlaySimulator
import HubControl
import HubTestSupport
import SimulatorSupport
import TestSupport
import Testing

@Suite(.sealedNetwork) struct VolumeTests {
    @Test(arguments: [(true, 70), (false, 25)])
    func aSpeakerIsToldItsVolumeAsEarlyAsItTakesOne(takesEarlyVolume: Bool, volumeAtStart: Int) async throws {
        let rig = try AirPlayRig(takesEarlyVolume: takesEarlyVolume)
        try await rig.withPlayer { player in
            let media = try TestMedia()
            let song = try media.song("One")
            _ = try await player.playback.volume(player.id, level: 70, change: nil)
            try await player.play(song.path)
            try await eventually("it plays", reading: rig.facts) { $0.heard == song.level }
            #expect(rig.speaker.volumeAtStart == volumeAtStart)
            #expect(try await rig.facts().volume == 70)
        }
        #expect(rig.speaker.faults == [])
    }
}
