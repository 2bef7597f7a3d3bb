import Synchronization
import TestSupport
import Testing

@testable import RokuKit

@Suite(.sealedNetwork, .timeLimit(.minutes(1))) struct StateTests {
    @Test(arguments: ["apps", "active-app", "media-player", "audio-device", "textedit-state"])
    func aRefusedQueryLosesOnlyItsPart(query: String) async throws {
        try await withRoku("refuse query-\(query)", "launch 12") { _, client throws in
            let state = try await client.state()
            #expect((state.screen == nil) == (query == "active-app"))
            #expect((state.player == nil) == (query == "media-player"))
            #expect((state.volume == nil) == (query == "audio-device"))
        }
    }

    @Test func followsEventsAcrossALostConnection() async throws {
        try await withRoku { tv, client throws in
            let latest = Mutex<RokuState?>(nil)
            func sees(_ line: String, _ argument: String, _ condition: (RokuState) -> Bool) async throws {
                try await tv.obey(line, argument)
                try await eventually("\(line) \(argument) shows") { latest.withLock { $0 }.map(condition) == true }
            }
            try await running({ try await client.watch { state in latest.withLock { $0 = try? state.get() } } }) {
                try await sees("launch", "12") { $0.screen?.app?.name == "Netflix" }
                try await sees("press", "play") { $0.player?.state == .playing }
                try await tv.obey("hang-up")
                try await sees("press", "volume-up") { $0.volume == 13 }
                try await sees("press", "search") { $0.textField != nil }
                try await sees("power", "standby") { $0.power == .standby }
            }
        }
    }
}
