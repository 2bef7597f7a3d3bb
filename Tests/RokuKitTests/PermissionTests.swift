import Testing

@testable import RokuKit

@Suite(.sealedNetwork, .timeLimit(.minutes(1))) struct PermissionTests {
    @Test func limitedModeNamesTheSetting() async throws {
        try await withRoku("mode limited", "ecp2 false") { _, client throws in
            await #expect(throws: RokuFailure.limited) { try await client.press([.home]) }
            #expect(try await client.state().screen != nil)
        }
        try await withRoku("mode limited") { tv, client throws in
            try await client.press([.home])
            #expect(await tv.keys == ["Home"])
        }
    }

    @Test(arguments: [true, false]) func disabledModeGetsNothing(wasConnected: Bool) async throws {
        try await withRoku { tv, client throws in
            if wasConnected { _ = try await client.apps() }
            try await tv.obey("mode", "disabled")
            if wasConnected { try await Task.sleep(for: .seconds(1)) }
            await #expect(throws: RokuFailure.disabled) { try await client.press([.home]) }
            await #expect(throws: RokuFailure.disabled) { try await client.launch("12") }
            #expect(await tv.journal.isEmpty)
        }
    }

    @Test func keysWorkWhenDeviceInfoIsRefused() async throws {
        try await withRoku("refuse query-device-info") { tv, client throws in
            try await client.press([.home])
            #expect(await tv.keys == ["Home"])
        }
    }
}
