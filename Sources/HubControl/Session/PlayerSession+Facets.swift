import HearthBase
import HubCore
import MediaModel

/// Chooses which of a device's facets plays: the best that has the features for what is to be played.
extension PlayerSession {
    private var hasChoiceOfPlayers: Bool { device.facets(for: .play).count { $0.record.features.contains(.play) } > 1 }

    /// Turns to the facet that suits a new queue of these items, and returns who is to keep that queue.
    func queue(for items: [MediaItem]) async throws -> any PlayerQueue {
        let needed = Set(items.map { Feature(playing: $0.info.kind) })
        liveNeeds = nil
        let usual = try device.player(preferring: [])
        let player = try device.player(preferring: needed)
        await turn(to: player)
        // The hub times slides, and only its own queue remembers that a lesser facet is in use.
        let needsHubQueue = needed.contains(.photos) || player.record.id != usual.record.id
        guard let deviceQueue, !needsHubQueue else { return hubQueue }
        return deviceQueue
    }

    /// Takes up a device's latest facets. Under `serve`, this also starts following it.
    func attach(_ given: Device) async throws {
        device = given
        // It may have joined or left a group since the caller looked.
        device.standIn = services.core.devices[given.id]?.standIn
        guard device.leaderID == device.id else { return }
        let current = device.facets(for: .play).first { $0.record.id == link.player.record.id }?.offering(.play)
        // With a choice of facets, it is made at the next look.
        await connect(to: try hasChoiceOfPlayers ? current ?? device.require(.play) : device.require(.play))
        if services.isServing { startFollowing() }
    }

    /// Keeps to the facet that the hub's queue or a live stream needs while that plays, and otherwise to the best,
    /// unless another app is playing on a lesser one.
    func choosePlayer() async throws {
        guard hasChoiceOfPlayers else { return }
        let needed = if await hubQueue.isInCharge { await hubQueue.neededFeatures } else { liveNeeds ?? [] }
        let best = try device.player(preferring: needed)
        let isBestIdle = report.state == .stopped || link.player.record.id != best.record.id
        await connect(to: isBestIdle ? await sharedPlayerInUse(beside: best) ?? best : best)
    }

    func sharedPlayers(beside player: any Player) -> [any SharedPlayer] {
        device.facets(for: .play).compactMap { $0 as? any SharedPlayer }.filter { $0.record.id != player.record.id }
    }

    private func sharedPlayerInUse(beside best: any Player) async -> (any Player)? {
        for player in sharedPlayers(beside: best) {
            let state = await attempt("Asking \(device.name)", player.report)?.state
            if let state, state != .stopped { return player }
        }
        return nil
    }

    /// Before playing on another facet, the one in use is stopped, or the two would play together.
    private func turn(to player: any Player) async {
        if player.record.id != link.player.record.id, report.state != .stopped {
            await attempt("Stopping \(device.name)", link.player.stop)
        }
        await connect(to: player)
    }

    private func connect(to player: any Player) async {
        // A facet that is a value has no identity, and is new only if its record is.
        let old = link.player
        let isSame =
            type(of: player) is AnyClass ? player as AnyObject === old as AnyObject : player.record == old.record
        guard !isSame else { return }
        silence = nil
        link = services.link(to: player, of: device)
        deviceQueue = player.offering(.queue).map { DeviceQueue($0, link: link, store: services.store) }
        if let former = listener.take() {
            former.cancel()
            listen()
        }
        nudge()
        await hubQueue.reconnect(link)
    }

    /// Plays a live stream outside any queue.
    func interrupt(with item: MediaItem) async throws -> Interruption {
        defer { wakes.send(()) }
        return try await turns.withLock {
            // The look tells the queue where it is left. A player that will not say may still do as it is told.
            await attempt("Asking \(device.name)") { try await look(inFull: false) }
            let needed: Set<Feature> = [.live, Feature(playing: item.info.kind)]
            let player = try device.player(preferring: needed)
            let offer = try await LiveOffer(item, by: services.link(to: player, of: device))
            let leftover = await hubQueue.standAside()
            liveNeeds = needed
            await turn(to: player)
            return Interruption(url: try await offer.play(), leftover: leftover, player: player, session: self)
        }
    }

    func retitle(_ url: String, as item: MediaItem) async throws {
        liveTitles = try await link.negotiator().cue(giving: item.track(in: .init(url: url)), entry: 0).track
        nudge()
    }

    func endInterruption() {
        liveNeeds = nil
        nudge()
    }
}
