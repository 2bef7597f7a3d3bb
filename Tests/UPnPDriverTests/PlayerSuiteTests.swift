import HubTestSupport
import TestSupport
import Testing

@Suite(.sealedNetwork) struct PlayerSuiteTests {
    @Test(arguments: PlayerCheck.allCases) func renderer(_ check: PlayerCheck) async throws {
        try await check.run(on: TVRig())
    }

    @Test(arguments: PlayerCheck.allCases) func rendererWithBadHabits(_ check: PlayerCheck) async throws {
        try await check.run(on: TVRig(habits: ["locks", "ignores-next", "refuses-events"]))
    }

    @Test(arguments: PlayerCheck.allCases) func sonos(_ check: PlayerCheck) async throws {
        try await check.run(on: SonosRig())
    }

    @Test(arguments: PlayerCheck.allCases) func openHome(_ check: PlayerCheck) async throws {
        try await check.run(on: OpenHomeRig())
    }
}
