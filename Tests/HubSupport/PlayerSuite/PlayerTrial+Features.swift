import HearthBase
import HubControl
import HubCore
import Testing

/// What a player declares, and the features that are not about tracks.
extension PlayerTrial {
    func checkDeclarations() async {
        #expect(Set(device.summary.features) == rig.features)
        for facet in device.facets + device.facets(for: .play) {
            for feature in facet.record.features {
                #expect(await Self.facet(facet, canServe: feature), "\(type(of: facet)) declares \(feature)")
            }
        }
        for feature in Feature.allCases where !has(feature) {
            let failure = #expect(throws: Failure.self) { try device.check(feature) }
            #expect(failure?.kind == .unsupported)
            #expect(failure?.message == Failure.cannot(feature, device: device.name).message)
        }
    }

    func checkVolume() async throws {
        try await start("One")
        let playback = hub.playback
        guard has(.volume) else {
            try await expectCannot(.volume) { _ = try await playback.volume(device.id, level: 30, change: nil) }
            try await expectCannot(.volume) { _ = try await playback.volume(device.id, level: nil, change: 1) }
            try await expectCannot(.volume) { _ = try await playback.mute(device.id, true) }
            #expect(try await player.status().volume == nil)
            return
        }
        let level = try await nearbyLevel()
        #expect(try await playback.volume(device.id, level: level, change: nil).volume == level)
        try await facts("is at \(level)") { $0.volume == level }
        #expect(try await playback.volume(device.id, level: nil, change: -2).volume == level - 2)
        try await facts("is 2 lower") { $0.volume == level - 2 }
        #expect(try await playback.mute(device.id, true).muted == true)
        try await facts("is muted") { $0.isMuted }
        #expect(try await player.status().muted == true)
        #expect(try await playback.mute(device.id, nil).muted == false)
        try await facts("is heard again") { !$0.isMuted }
        #expect(try await player.status().volume == level - 2)
    }

    func checkLinks() async throws {
        try await start("One")
        guard has(.links) else { return try await expectCannot(.links) { _ = try device.require(.links) } }
        try await player.play(try #require(rig.appLink))
        try await facts("plays in an app") { $0.state == .playing && $0.url == nil }
        #expect(try await player.queued() == [])
    }

    func checkGroups() async throws {
        try await start("One")
        let rooms = hub.rooms
        guard has(.group) else {
            #expect(await rooms.groups().isEmpty)
            guard has(.live) else { return try await expectCannot(.group) { _ = try await rooms.leave(device.id) } }
            // The hub can group it, and it is in no group.
            let lone = await rooms.groups(includingLone: true).flatMap(\.members)
            #expect(lone.map(\.id) == [device.id])
            #expect(lone.map(\.sync) == [has(.sync) ? .exact : .near])
            #expect(try await rooms.leave(device.id).isEmpty)
            #expect(try await rig.facts().state == .playing)
            return
        }
        #expect(try await rooms.leave(device.id).map { $0.members.map(\.id) } == [[device.id]])
        guard has(.groupVolume) else { return }
        let level = try await nearbyLevel()
        #expect(try await rooms.volume(device.id, level: level, change: nil) == level)
        try await facts("is at \(level)") { $0.volume == level }
    }

    func checkSources() async throws {
        try await start("One")
        let rooms = hub.rooms
        guard has(.sources) else {
            return try await expectCannot(.sources) { _ = try await rooms.sources(device.id, standby: true) }
        }
        let list = try await rooms.sources(device.id)
        let other = try #require(list.names.first { $0 != list.current })
        #expect(try await rooms.sources(device.id, select: other).current == other)
        try await reach(.stopped)
        #expect(try await rooms.sources(device.id, standby: true).standby)
    }

    /// Some players get to a level one step at a time.
    private func nearbyLevel() async throws -> Int {
        let level = try await rig.facts().volume
        return level > 50 ? level - 4 : level + 4
    }

    /// Whether a facet has the protocol through which a feature is used.
    private static func facet(_ facet: any Facet, canServe feature: Feature) async -> Bool {
        switch feature {
        case .play, .audio, .video, .photos, .live: facet is any Player
        case .seek where facet is any SeekingPlayer: true
        case .seek: await facet.offering(.play)?.profile().seeking == .byPlaylistStart
        // A player that keeps the queue knows its next track from that.
        case .gapless: facet is any GaplessPlayer || facet.offering(.queue) != nil
        case .queue: facet is any QueueKeeper
        case .links: facet is any LinkOpener
        case .volume: facet is any VolumeControl
        case .group: facet is any Room
        case .groupVolume: facet is any GroupVolumeControl
        case .sources: facet is any SourceSelector
        case .sync: facet is any SyncedOutput
        case .password: facet is any PasswordTaker
        case .keys: facet is any KeyPad
        case .text: facet is any TextEntry
        case .power: facet is any PowerSwitch
        case .apps: facet is any AppLauncher
        case .channels: facet is any Tuner
        case .state: facet is any StateReporter
        case .listen: facet is any SoundSource
        case .browse: facet is any MediaBrowser
        // Its driver serves this one.
        case .inspect: true
        case .watch, .screenPage: false
        }
    }
}
