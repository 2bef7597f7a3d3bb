import HearthBase
import HubControl
import HubCore
import SimulatorSupport
import TestSupport
import Testing

/// Spells in which the player carries out nothing.
extension PlayerTrial {
    private typealias Command = @Sendable () async throws -> Void

    /// How long a caller waits before it gives up. Nothing depends on how far its command has come by then.
    private static let patience = Duration.milliseconds(40)

    /// Has an idle player go through a spell, which must leave no trace on it.
    func goThroughSpell(of mood: Mood) async throws {
        _ = try await player.status()
        let song = try media.song("Lost")
        var commands: [Command] = [
            { [player] in _ = try await player.status() }, { [player] in try await player.send(.stop) },
        ]
        // Without a reply, the hub would rightly take this song to be playing.
        if rig.repliesToCommands { commands.insert({ [player] in try await player.play(song.path) }, at: 0) }
        try await spell(of: mood, commands: commands)
        #expect(try await rig.facts().played == [])
    }

    /// Next is pressed three times in a spell, by callers that give up.
    func checkSpellInQueue(of mood: Mood) async throws {
        let songs = try await start("One", "Two", "Three", "Four", "Five", "Six")
        let next: Command = { [player] in try await player.send(.next) }
        let accepted = try await spell(of: mood, commands: [next, next, next])
        let place = try #require(try await player.status().queueIndex)
        if rig.repliesToCommands {
            #expect(accepted == 0)
            #expect(place == 0)
        } else {
            // Each press that the hub sent has moved its queue, though the player may never have heard of it.
            #expect((accepted...3).contains(place))
        }

        try await player.send(.next)
        #expect(try await playing(songs[place + 1]).queueIndex == place + 1)
        if has(.gapless) { try await nextURL("knows its next track") }
        try await finishTrack()
        #expect(try await playing(songs[place + 2]).queueIndex == place + 2)
        let played = try await rig.facts().played
        #expect(played.suffix(2) == [songs[place + 1].title, songs[place + 2].title])
        if rig.repliesToCommands { #expect(played == ["One", "Two", "Three"]) }
    }

    /// Gives commands during a spell, gives up on them, and returns how many succeeded once the player answers again.
    @discardableResult
    private func spell(of mood: Mood, commands: [Command]) async throws -> Int {
        try await rig.enter(mood)
        let accepted = try await withThrowingTaskGroup(of: Bool.self) { group in
            // A failure is what a caller should get here.
            for command in commands { group.addTask { (try? await command()) != nil } }
            try await Task.sleep(for: Self.patience)
            // A call that does not need this player still answers.
            #expect(try hub.playback.stations.all().isEmpty)
            group.cancelAll()
            // The spell ends first, so that a command which outlives its caller reaches the player.
            try await rig.enter(.normal)
            return try await group.reduce(0) { $0 + ($1 ? 1 : 0) }
        }
        try await eventually("the player answers again with all its facets") { () -> Bool in
            guard await attempt("Asking the player", { try await player.status() }) != nil else { return false }
            // One facet may have been given up and another kept. This stands for the hub's periodic check.
            await hub.devices.discovery.confirm([device])
            return hub.devices[device.id]?.facets.count == device.facets.count
        }
        return accepted
    }
}
