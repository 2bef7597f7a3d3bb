import HearthBase
import HearthStore
import Hub
import HubControl
import HubCore
import HubTestSupport
import MediaModel
import TestSupport
import Testing

@Suite(.sealedNetwork) struct LongQueueTests {
    /// The rows that were changed so far, and the saved order, whose size grows with the queue.
    private func writes(of hub: Hub) throws -> (rows: Int, order: [UInt8]) {
        try hub.core.store.read { database in
            try #require(database.row("SELECT total_changes(), contents FROM queue_orders") { ($0.int(0), $0.blob(1)) })
        }
    }

    private func titles(_ player: PlayerControls) async throws -> [String] {
        try await player.playback.queue(player.id, from: 0, limit: 10_000).entries.map(\.title)
    }

    @Test(arguments: [false, true]) func anEditWritesAFewRowsAndOutlivesTheHub(isShuffled: Bool) async throws {
        let lantern = Lantern(.speaker)
        let media = try TestMedia()
        let state = try TemporaryFolder()
        _ = try media.song("Song")
        try await media.serve { site in
            func entry(_ title: String) -> LocalEntry { LocalEntry(address: site + "/Song.wav", title: title) }
            let before = try await withHub(state: state, drivers: [LanternDriver.self]) { hub throws in
                let player = PlayerControls(try await hub.add(lantern.address), of: hub)
                try await player.play(entries: (0..<3_000).map { entry("\($0)") })
                _ = try await hub.playback.setMode(player.id, shuffle: isShuffled, repeats: nil, gapless: nil)
                let first = try writes(of: hub)
                try await player.play(entries: [entry("Last")], when: .last)
                try await player.play(entries: [entry("Next")], when: .next)
                try await player.edit(.move(2_000, to: 3))
                try await player.edit(.remove([0, 2]))
                try await player.edit(.jump(5))
                let last = try writes(of: hub)
                #expect(last.order == first.order)
                #expect(last.rows - first.rows < 60)
                return (titles: try await titles(player), next: try await player.status().next)
            }
            #expect(before.titles.prefix(4) == ["Next", "1999", "2", "3"])
            try await withHub(state: state, drivers: [LanternDriver.self]) { hub throws in
                let player = PlayerControls(try await hub.add(lantern.address), of: hub)
                #expect(try await titles(player) == before.titles)
                #expect(try await player.status().next == before.next)
            }
        }
    }
}
