import ChromecastSimulator
import HubTestSupport
import TestSupport
import Testing

@Suite(.sealedNetwork) struct PlayerSuiteTests {
    @Test(arguments: PlayerCheck.allCases) func chromecast(_ check: PlayerCheck) async throws {
        let rig = try ChromecastRig()
        try await check.run(on: rig)
        #expect(await rig.device.faults == [])
    }
}
