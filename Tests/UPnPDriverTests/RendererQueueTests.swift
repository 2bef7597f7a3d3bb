import FoundationEssentials
import HearthBase
import Hub
import HubControl
import HubCore
import HubTestSupport
import TestSupport
import Testing
import UPnPSimulator

/// The queue that the hub keeps for a plain renderer.
@Suite(.sealedNetwork) struct RendererQueueTests {
    let media: TestMedia

    init() throws { media = try TestMedia() }

    @Test(arguments: [["locks", "dawdles"], ["ignores-next", "refuses-events"], ["secretive", "ignores-next"]])
    func aQueueDoesNotStallOnASetWithBadHabits(habits: [String]) async throws {
        let rig = try TVRig(habits: habits)
        let album = try media.songs("1", "2", "3", "4", seconds: 0.25)
        let isServing = habits.contains("locks")
        try await using(rig, isServing: isServing) { player in
            try await running({ try await endEachDelay(of: rig) }) {
                if isServing { try await player.play(album[3].path) }
                try await player.play(album.map(\.path))
                try await running({ try await player.playback.stayWhileNeeded(player.id) { _ in } }) {
                    for song in album.dropLast() { try await finish(song, on: rig, player) }
                    try await eventually("the last track plays") { rig.tv.facts.played.suffix(2) == ["3", "4"] }
                }
            }
        }
        #expect(rig.tv.facts.played.suffix(4) == ["1", "2", "3", "4"])
        #expect((rig.tv.earlyCommands > 0) == habits.contains("dawdles"))
    }

    @Test func theQueueYieldsToTheRemoteAndToAnotherController() async throws {
        let rig = try TVRig(habits: ["ignores-next"])
        try await using(rig) { player in
            try await player.play(media.songs("1", "2").map(\.path))
            _ = try rig.tv.obey("remote-stop", "")
            #expect(try await player.status().state == .stopped)
            #expect(rig.tv.facts.played == ["1"])
            #expect(try await player.send(.resume).title == "1")

            try await withHub(isServing: false) { other in
                let theirs = PlayerControls(try await other.add(rig.tv.location), of: other)
                try await theirs.play(media.song("Theirs", seconds: 1).path)
                rig.advance(by: 1)
                try await theirs.status("the end") { $0.state == .stopped }
            }
            let status = try await player.status()
            #expect(status.state == .stopped)
            #expect(status.title == "Theirs")
            #expect(rig.tv.facts.played == ["1", "1", "Theirs"])
            #expect(try await player.queued() == ["1", "2"])
        }
    }

    @Test func anEntryThatFailsIsSkippedAndNamed() async throws {
        let rig = try TVRig()
        let album = try media.songs("Track 1", "Track 2", "Track 3", seconds: 1)
        try await using(rig) { player in
            try await player.play(album.map(\.path), when: .last)
            try await player.setGapless(false)
            try FileManager.default.removeItem(atPath: album[1].path)
            try await player.send(.resume)
            try await finish(album[0], on: rig, player)
            try await eventually("the third track plays") { rig.tv.facts.played == ["Track 1", "Track 3"] }
            let problem = try #require(try await player.status().problem)
            #expect(problem.contains("Track 2 was not played. It could not fetch the media"))
            try await finish(album[2], on: rig, player)
            try await player.status("the end") { $0.state == .stopped }
            try await player.play(media.song("Encore").path, when: .last)
            #expect(try await player.send(.resume).title == "Encore")
        }
    }

    /// The hub times slides by the real clock, and none may be shorter than a second.
    @Test func photosMakeASlideShowThatALaterCommandAddsTo() async throws {
        let rig = try TVRig()
        let state = try TemporaryFolder()
        let tenth = try await media.photo("10.jpg")
        for name in ["9.png", "11.webp"] { _ = try await media.photo(name) }
        try await running(rig.tv.run) {
            try await withHub(state: state, isServing: false) { hub in
                let player = PlayerControls(try await hub.add(rig.tv.location), of: hub)
                try await player.play(entries: LocalEntry.all(in: [media.folder.path]), slideSeconds: 1)
                try await hub.playback.stayWhileNeeded(player.id) { _ in }
            }
            #expect(rig.tv.facts.played == ["9", "10", "11"])
            try await withHub(state: state, isServing: false) { hub in
                try await PlayerControls(hub.add(rig.tv.location), of: hub).play(tenth.path, when: .last)
            }
            #expect(rig.tv.facts.played == ["9", "10", "11", "10"])
        }
    }

    private func using(_ rig: TVRig, isServing: Bool = true, _ body: (PlayerControls) async throws -> Void) async throws
    {
        try await running(rig.tv.run) {
            try await withHub(isServing: isServing) { hub in
                try await body(PlayerControls(hub.add(rig.tv.location), of: hub))
            }
        }
    }

    /// Lets a short track run out, once the hub has seen it play.
    private func finish(_ song: TestMedia.File, on rig: TVRig, _ player: PlayerControls) async throws {
        try await eventually("\(song.title) plays", reading: rig.facts) {
            $0.state == .playing && $0.title == song.title
        }
        try await player.status("\(song.title) as playing") { $0.state == .playing && $0.title == song.title }
        rig.advance(by: 1)
    }

    /// A set that dawdles is ready as soon as it has refused a command.
    private func endEachDelay(of rig: TVRig) async throws {
        var seen = 0
        while true {
            if exchange(&seen, with: rig.tv.earlyCommands) < seen { rig.advance(by: 1) }
            try await Task.sleep(for: .milliseconds(10))
        }
    }
}
