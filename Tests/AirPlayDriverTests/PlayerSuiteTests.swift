import AirPlaySimulator
import HubTestSupport
import TestSupport
import Testing

@Suite(.sealedNetwork) struct PlayerSuiteTests {
    @Test(arguments: PlayerCheck.allCases) func speaker(_ check: PlayerCheck) async throws {
        let rig = try AirPlayRig()
        try await check.run(on: rig)
        #expect(rig.speaker.faults == [])
    }
}
