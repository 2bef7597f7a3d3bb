import HearthBase
import Hub
import HubCore
import SimulatorSupport
import Testing

/// A hub and one simulated player, for the length of a check. The checks are in the files beside this one.
struct PlayerTrial {
    let rig: any PlayerRig
    let hub: Hub
    let device: Device
    let player: PlayerControls
    let media: TestMedia

    init(_ rig: any PlayerRig, hub: Hub) async throws {
        self.rig = rig
        self.hub = hub
        for address in rig.addresses { try await hub.add(address) }
        device = try await firstFound("the player is listed") { hub.devices.all.first { $0.offering(.play) != nil } }
        player = PlayerControls(device, of: hub)
        media = try TestMedia()
    }

    func has(_ feature: Feature) -> Bool { device.summary.features.contains(feature) }

    @discardableResult
    func facts(_ what: String, until condition: (PlayerFacts) -> Bool) async throws -> PlayerFacts {
        try await eventually("the player \(what)", reading: rig.facts, until: condition)
    }

    /// Plays songs with these titles, and returns them once the first plays.
    @discardableResult
    func start(_ titles: String...) async throws -> [TestMedia.File] {
        let songs = try titles.map { try media.song($0) }
        try await player.play(songs.map(\.path))
        try await playing(songs[0])
        return songs
    }

    /// Waits until the player has fetched a file and plays it, and only then asks the hub, which must agree.
    @discardableResult
    func playing(_ file: TestMedia.File) async throws -> PlayerStatus {
        try await facts("plays \(file.title)") { facts in
            let hasIt =
                rig.takesSamples ? facts.heard == file.level && facts.title == file.title : facts.fetched == file.head
            return facts.state == .playing && hasIt
        }
        return try await player.status("\(file.title) as playing") { $0.state == .playing && $0.title == file.title }
    }

    /// Waits until a gapless player has been told what follows, and returns that address.
    @discardableResult
    func nextURL(_ what: String, where condition: (String?) -> Bool = { $0 != nil }) async throws -> String? {
        guard rig.takesSamples else { return try await facts(what) { condition($0.nextURL) }.nextURL }
        // It is the hub that is told, and goes on to it.
        let decoder = try device.require(.play)
        return try await eventually("the hub \(what)", reading: decoder.report) { condition($0.next?.url) }.next?.url
    }

    /// Waits until both sides are in a state.
    func reach(_ state: PlayerFacts.State) async throws {
        try await facts("is \(state)") { $0.state == state }
        try await player.status("it as \(state)") { $0.state == PlaybackState(state) }
    }

    /// Lets the current track run out. The hub sees it near its end first, as it would in real time.
    func finishTrack() async throws {
        let facts = try await rig.facts()
        let length = try #require(facts.length)
        try await rig.advance(by: length - facts.position - 1)
        try await player.status("the last second") { ($0.position ?? 0) >= length - 1 }
        try await rig.advance(by: 1)
    }

    /// Expects the one refusal of a feature, with the player and its queue left as they were.
    func expectCannot(
        _ feature: Feature, sourceLocation: SourceLocation = #_sourceLocation, _ work: () async throws -> Void
    ) async throws {
        let failure = try await expectUnsupported(sourceLocation: sourceLocation, work)
        #expect(
            failure?.message == Failure.cannot(feature, device: device.name).message, sourceLocation: sourceLocation)
    }

    @discardableResult
    func expectUnsupported(
        sourceLocation: SourceLocation = #_sourceLocation, _ work: () async throws -> Void
    ) async throws -> Failure? {
        let before = try await rig.facts()
        let queue = try await player.queued()
        let shown = try await player.status()
        let failure = await #expect(throws: Failure.self, sourceLocation: sourceLocation) { try await work() }
        #expect(failure?.kind == .unsupported, sourceLocation: sourceLocation)
        #expect(try await player.queued() == queue, sourceLocation: sourceLocation)
        let status = try await player.status()
        #expect(status.state == shown.state, sourceLocation: sourceLocation)
        #expect(status.title == shown.title, sourceLocation: sourceLocation)
        #expect(try await rig.facts() == before, sourceLocation: sourceLocation)
        return failure
    }
}
