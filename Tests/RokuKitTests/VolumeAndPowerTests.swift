import HearthBase
import Testing

@testable import RokuKit

@Suite(.sealedNetwork, .timeLimit(.minutes(1))) struct VolumeAndPowerTests {
    @Test(arguments: [25, 0, 12, 11, 100]) func stepsToAVolume(level: Int) async throws {
        try await withRoku { tv, client throws in
            try await client.setVolume(level)
            #expect(await tv.model.volume == level)
            #expect(await tv.keys.count == abs(level - 12))
        }
    }

    @Test func aSticksLevelIsNotTheTVs() async throws {
        try await withRoku("tv false") { tv, client throws in
            await #expect(throws: Failure.self) { try await client.setVolume(25) }
            #expect(await tv.keys.isEmpty)
            #expect(try await client.state().volume == nil)
        }
    }

    @Test func togglesOnlyWhenTheStateDiffers() async throws {
        try await withRoku("launch 12", "press play") { tv, client throws in
            for _ in 1...2 {
                try await client.setPaused(true)
                try await client.setMuted(true)
            }
            #expect(await tv.keys == ["Play", "VolumeMute"])
        }
    }

    @Test(arguments: ["on", "standby", "asleep"]) func powersOnAndNeverToggles(power: String) async throws {
        try await withRoku("power \(power)") { tv, client throws in
            let packet = try #require(MACAddress("02:48:43:00:00:01")).wakePacket
            try await client.powerOn(within: .seconds(30)) { Task { await tv.wake(by: packet) } }
            #expect(await tv.model.power == .on)
            #expect(await Set(tv.keys) == ["PowerOn"])
        }
    }
}
