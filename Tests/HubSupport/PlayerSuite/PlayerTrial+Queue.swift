import HearthBase
import HearthNet
import HubControl
import HubCore
import SimulatorSupport
import Testing

/// A queue, which behaves alike whether the hub keeps it or the player does.
extension PlayerTrial {
    func checkSkipping() async throws {
        let songs = try await start("One", "Two", "Three")
        try await player.send(.next)
        #expect(try await playing(songs[1]).queueIndex == 1)
        try await player.send(.previous)
        #expect(try await playing(songs[0]).queueIndex == 0)
        #expect(try await rig.facts().played == ["One", "Two", "One"])
    }

    func checkPlayingOn() async throws {
        let songs = try await start("One", "Two")
        if has(.gapless) { try await nextURL("knows its next track") }
        try await finishTrack()
        #expect(try await playing(songs[1]).queueIndex == 1)
        try await finishTrack()
        try await reach(.stopped)
        #expect(try await rig.facts().played == ["One", "Two"])
    }

    func checkGapless() async throws {
        let songs = try await start("One", "Two", "Three")
        guard has(.gapless) else {
            #expect(try await rig.facts().nextURL == nil)
            #expect(try await player.status().gapless == false)
            return try await expectCannot(.gapless) { try await player.setGapless(true) }
        }
        let second = try await nextURL("knows its next track")
        #expect(try await head(at: second) == songs[1].head)
        try await player.edit(.remove([1]))
        let third = try await nextURL("knows of the change") { $0 != nil && $0 != second }
        #expect(try await head(at: third) == songs[2].head)
        try await player.edit(.remove([1]))
        guard rig.withdrawsNext else {
            try await finishTrack()
            return try await reach(.stopped)
        }
        try await nextURL("has no next track") { $0 == nil }
        #expect(try await rig.facts().played == ["One"])
    }

    func checkQueueEdits() async throws {
        let songs = try await start("A", "B", "C")
        try await expectQueue("A", "B", "C")
        let stale = try await player.status().queueVersion
        try await player.play(media.song("D").path, when: .next)
        try await expectQueue("A", "D", "B", "C")
        try await player.edit(.move(3, to: 1))
        try await expectQueue("A", "C", "D", "B")
        let failure = await #expect(throws: Failure.self) { try await player.edit(.remove([1]), version: stale) }
        #expect(failure?.kind == .conflict)
        try await player.edit(.remove([2]))
        try await expectQueue("A", "C", "B")
        #expect(try await rig.facts().played == ["A"])

        try await player.edit(.jump(1))
        #expect(try await playing(songs[2]).queueIndex == 1)
        try await player.edit(.remove([1]))
        #expect(try await playing(songs[1]).queueIndex == 1)
        try await expectQueue("A", "B")
        try await player.edit(.clear)
        try await expectQueue()
        try await reach(.stopped)
    }

    /// Only a player that declares `queue` is handed one.
    func expectQueue(_ titles: String..., sourceLocation: SourceLocation = #_sourceLocation) async throws {
        #expect(try await player.queued() == titles, sourceLocation: sourceLocation)
        #expect(try await rig.facts().queue == (has(.queue) ? titles : []), sourceLocation: sourceLocation)
    }

    private func head(at url: String?) async throws -> [UInt8] {
        let range = "bytes=0-\(MediaReader.headSize - 1)"
        return try await HTTPCall("GET", #require(url), headers: ["Range": range]).send().body
    }
}
