import HearthBase
import HubControl
import HubCore
import SimulatorSupport
import Testing

/// Taking back what a queue lost.
extension PlayerTrial {
    func checkUndoOfReplacing() async throws {
        let songs = try await start("A", "B", "C")
        #expect(try await player.status().undo == nil)
        try await player.send(.next)
        try await playing(songs[1])
        try await rig.advance(by: 40)
        try await player.status("40 s") { $0.position == 40 }
        let others = try await start("X")
        let stale = try #require(try await player.status().undo)
        #expect(stale.action == .replace)
        try await start("Y")

        #expect(await #expect(throws: Failure.self) { try await undo(step: stale.step) }?.kind == .conflict)
        try await expectQueue("Y")
        try await undo()
        try await playing(others[0])
        try await undo(step: stale.step)
        let position = has(.seek) ? 40.0 : 0
        try await facts("is back in B") { $0.state == .playing && $0.title == "B" && $0.position == position }
        try await player.status("the second entry") { $0.queueIndex == 1 }
        try await expectQueue("A", "B", "C")
        #expect(await #expect(throws: Failure.self) { try await undo() }?.kind == .conflict)
        try await player.send(.next)
        try await playing(songs[2])
    }

    func checkUndoAfterManyTries() async throws {
        try await start("A", "B", "C")
        for title in ["P", "Q", "R", "S", "T", "U", "V"] { try await start(title) }
        let last = try await player.status().undo
        try await start("V")
        #expect(try await player.status().undo == last, "the same again takes nothing away")
        while try await player.status().undo != nil { try await undo() }
        try await expectQueue("A", "B", "C")
    }

    func checkUndoOfEdits() async throws {
        let songs = try await start("A", "B", "C", "D")
        try await player.edit(.remove([3, 1]))
        #expect(try await player.status().undo?.action == .remove)
        try await undo()
        try await expectQueue("A", "B", "C", "D")
        #expect(try await rig.facts().played == ["A"])

        try await player.edit(.remove([0]))
        try await playing(songs[1])
        try await undo()
        #expect(try await playing(songs[0]).queueIndex == 0)

        try await player.edit(.jump(2))
        try await playing(songs[2])
        try await player.send(.pause)
        try await reach(.paused)
        try await player.edit(.clear)
        try await reach(.stopped)
        try await undo()
        try await expectQueue("A", "B", "C", "D")
        try await reach(.paused)
        try await player.send(.resume)
        #expect(try await playing(songs[2]).queueIndex == 2)
    }

    func checkUndoWhileStopped() async throws {
        let songs = try await start("A", "B", "C")
        try await player.edit(.jump(1))
        try await playing(songs[1])
        try await player.send(.stop)
        try await reach(.stopped)
        try await player.edit(.clear)
        try await undo()
        try await expectQueue("A", "B", "C")
        let status = try await player.status("the second entry") { $0.state == .stopped && $0.queueIndex == 1 }
        #expect([nil, "B"].contains(status.title))
        try await player.send(.resume)
        #expect(try await playing(songs[1]).queueIndex == 1)
    }

    func checkUndoOfStations() async throws {
        try await media.serve(intercept: { [sound = rig.stationSound] _ in sound.response }) { site in
            let songs = try await start("A", "B")
            try await player.send(.next)
            try await playing(songs[1])
            for name in ["North", "South"] {
                _ = try await hub.playback.play(
                    .stream(name: name, url: "\(site)/\(name)", logo: nil), on: device.id, options: PlayOptions())
                try await hear(station: name)
            }
            try await start("X")
            try await undo()
            try await hear(station: "South")
            try await undo()
            try await hear(station: "North")
            try await undo()
            #expect(try await playing(songs[1]).queueIndex == 1)
            try await expectQueue("A", "B")
        }
    }

    private func hear(station name: String) async throws {
        try await facts("plays \(name)") {
            $0.state == .playing && $0.title == name
                && (rig.takesSamples ? $0.heard == 0 : $0.fetched == rig.stationSound.head)
        }
        try await player.status(name) { $0.state == .playing && $0.title == name }
        #expect(try await hub.playback.currentItem(on: device.id).info.title == name)
    }

    private func undo(step: Int? = nil) async throws { _ = try await hub.playback.undo(device.id, step: step) }
}
