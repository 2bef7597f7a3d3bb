import HearthBase
import HubCore
import MediaModel
import Synchronization

/// What becomes of a room's queue when it joins or leaves one of the hub's groups. In each call, `change` gives the
/// devices their new stand-ins.
extension Playback {
    /// Stops a room that is to follow another, and keeps its own queue for when it has left again.
    package func setAside(_ room: Device, by change: @Sendable () throws -> Void) async throws {
        let session = try await session(for: room)
        try await session.end {
            await attempt("Asking \(room.name)") { try await session.look(inFull: false) }
            await session.standAside()
            try change()
        }
        sessions.withLock { $0[room.id] = nil }
    }

    /// Carries a room's queue over to the player that it has after `change`, which goes on at the same place.
    ///
    /// - Parameter prepare: Is told how the old player stands. It may return a position from which the new one will
    ///   take over. The old one then plays on until the room itself silences it.
    package func handOver(
        _ room: Device, prepare: @Sendable (PlayerReport) async -> Double? = { _ in nil },
        by change: @Sendable () throws -> Void
    ) async throws {
        let session = try await session(for: room)
        let added = Mutex<[MediaItem]>([])
        _ = try await edit(session) { queue, report in
            let cargo = try await cargo(of: session, report)
            let takeover = await prepare(report)
            let old = await session.link.player
            await session.standAside(stopping: takeover == nil)
            do {
                try change()
                try await session.attach(room)
                let items = try await services.files.copies(of: cargo, negotiator: session.link.negotiator())
                added.withLock { $0 = items }
                try await carry(items, from: queue, as: report, at: takeover ?? report.position, in: session)
            } catch  where takeover != nil {
                await despiteCancellation(within: .seconds(3), old.stop)
                throw error
            }
            guard takeover != nil else { return }
            await session.link.waitUntilPlaying()
            if try await session.link.player.report().state != .playing { try await old.stop() }
        }
        await session.releaseUnusedFiles(adding: added.withLock { $0 })
    }

    /// Has another of a group's rooms keep its queue, without a break in the playing. The queue that this room had set
    /// aside goes where `undo` finds it.
    package func passQueue(of leaderID: String, to heir: Device, by change: @Sendable () throws -> Void) async throws {
        let formerSelf = PlayerSession(heir, player: try heir.require(.play), services: services)
        try await formerSelf.hubQueue.refresh()
        try await undoably(.replace, in: formerSelf) { await formerSelf.hubQueue.forget() }
        await formerSelf.releaseUnusedFiles(adding: [])

        let session = sessions.withLock { $0[leaderID] }
        @Sendable func pass() async throws {
            await session?.close()
            try await services.store.moveQueue(of: leaderID, to: heir.id)
            try change()
        }
        if let session { try await session.end(by: pass) } else { try await pass() }
        sessions.withLock { $0[leaderID] = nil }
    }

    /// Plays a live stream on a room's own player, whatever group the room is in.
    package func play(live item: MediaItem, onPlayerOf room: Device) async throws -> any LiveTrack {
        let player = try room.alone.player(preferring: [.live, .audio])
        let url = try await LiveOffer(item, by: services.link(to: player, of: room)).play()
        return Interruption(url: url, leftover: nil, player: player, session: nil)
    }

    /// What a player has that the hub could play elsewhere. Throws if it is playing something else.
    private func cargo(of session: PlayerSession, _ report: PlayerReport) async throws -> [MediaItem] {
        let isBesideQueue = report.queueIndex == nil && report.state != .stopped
        let items =
            if let station = try await session.stationBesideQueue() {
                [station]
            } else if isBesideQueue, let track = report.track {
                try await session.link.originals([track])
            } else {
                try await session.queue.items()
            }
        guard let foreign = items.first(where: { !$0.isFetchable }) else { return items }
        guard report.isMoving else { return [] }
        let name = await session.device.name
        throw Failure(
            .unsupported, "\(foreign.info.title ?? foreign.form.url) cannot be taken from \(name) into a group.",
            hint: "Stop it, group the rooms, and then start it through the hub.")
    }

    private func carry(
        _ items: [MediaItem], from old: any PlayerQueue, as report: PlayerReport, at position: Double?,
        in session: PlayerSession
    ) async throws {
        guard !items.isEmpty else { return }
        let queue = await session.queue
        let isUnderWay = report.state != .stopped
        let start = report.track?.kind == .radio ? 0 : position
        if old is HubQueue, queue is HubQueue, report.queueIndex != nil || !isUnderWay {
            if isUnderWay, let place = report.queueIndex { try await queue.jump(to: place, from: start) }
        } else {
            try await session.look(inFull: false)
            // A player's own queue may hold what only it can play, which must not be lost.
            guard try await queue.items().allSatisfy(\.isFetchable) else { return }
            try await undoably(.replace, in: session, successors: items) {
                guard !isUnderWay else {
                    let place = report.queueIndex ?? 0
                    return try await queue.replace(with: items, playing: place, from: start, shuffle: nil)
                }
                try await queue.clear()
                _ = try await queue.add(items, next: false)
                await queue.point(at: report.queueIndex ?? 0)
            }
            if queue is DeviceQueue { await session.hubQueue.forget() }
            if let mode = report.mode { await attempt("Setting the mode") { try await queue.setMode(mode) } }
        }
        if report.state == .paused { try await queue.pause() }
    }
}

extension PlayerSession {
    /// Lets go of the player, and keeps the hub's queue and its place.
    fileprivate func standAside(stopping: Bool = true) async {
        _ = await hubQueue.standAside()
        liveNeeds = nil
        if stopping, report.state != .stopped { await attempt("Stopping \(device.name)", link.stop) }
    }
}
