import HearthBase
import HubCore
import MediaModel

/// Brings back what replacing, clearing or removing took from a queue.
extension Playback {
    /// More entries than this are not put back one by one: the whole queue is.
    private static let mostPutBack = 100

    /// - Parameter step: The one that the caller was offered. If another has come since, nothing is undone.
    package func undo(_ wanted: String?, step: Int? = nil) async throws -> PlayerStatus {
        try await commanding(wanted) { session, device in
            guard let latest = try services.store.latestUndo(of: device.leaderID),
                let (undo, former) = try await services.store.undo(latest.step)
            else { throw Failure(.conflict, "There is nothing to undo.") }
            let items = try await services.files.copies(
                of: former, formerFiles: undo.files, negotiator: session.link.negotiator())
            return try await edit(session, adding: items) { queue, _ in
                guard step == nil || step == latest.step, try services.store.latestUndo(of: device.leaderID) == latest
                else {
                    throw Failure.queueChanged
                }
                if let path = items.first?.ref.path, items.allSatisfy({ $0.ref.path != nil && $0.form.size == nil }) {
                    throw Failure(
                        .notFound, "The files that it had, such as \(path.fileName), cannot be read any more.")
                }
                if let places = undo.places {
                    try await Self.putBack(items, at: places, in: queue, as: undo)
                } else {
                    try await Self.restore(items, in: session, as: undo, after: latest.action)
                }
                if undo.state == PlaybackState.paused.rawValue, undo.wasUnderWay {
                    await session.link.waitUntilPlaying()
                    await attempt("Pausing again") { try await session.queue.pause() }
                }
                try await services.store.removeUndo(latest.step)
            }
        }
    }

    /// Makes a change, within a command's turn, and keeps what it takes away. The change does not fail if that cannot be kept.
    ///
    /// - Parameters:
    ///   - places: Those that it removes, unless it takes them all.
    ///   - successors: What replaces them. If that is the same again, as after a double tap, nothing is lost.
    func undoably(
        _ action: Undoable.Action, in session: PlayerSession, places: [Int]? = nil, successors: [MediaItem] = [],
        change: () async throws -> Void
    ) async throws {
        let queue = await session.queue
        let loss = await attempt("Reading the queue") {
            try await self.loss(
                of: places, in: queue, session.report, station: action == .replace ? session.stationBesideQueue() : nil)
        }
        func keep() async {
            guard let (undo, items) = loss else { return }
            await attempt("Saving what can be undone") {
                try await services.store.save(undo, of: action, items: items, for: session.device.id)
            }
        }
        do { try await change() } catch {
            // The hub's own queue changes wholly or not at all, but a player's may have been emptied by then.
            if action == .replace, queue is DeviceQueue { await keep() }
            throw error
        }
        if loss?.1.map(\.ref.key) != successors.map(\.ref.key) { await keep() }
    }

    /// Nil if nothing is lost that is worth bringing back, or that could be.
    private func loss(of removed: [Int]?, in queue: any PlayerQueue, _ report: PlayerReport, station: MediaItem?)
        async throws
        -> (SavedUndo, [MediaItem])?
    {
        let places = removed.flatMap { $0.count <= Self.mostPutBack ? Set($0).sorted() : nil }
        var entries: [(offset: Int, element: MediaItem)] = []
        if let places {
            for place in places { entries += try await queue.item(at: place).map { [(place, $0)] } ?? [] }
        } else {
            entries = Array(try await queue.items().enumerated())
        }
        // A music service's tracks are the player's own affair, and an upload is deleted when it leaves a queue.
        entries.removeAll { _, item in
            !item.isFetchable || item.ref.path.map(uploads.holds) == true || services.files.isHandedOver(item)
        }
        let items = entries.map(\.element) + [station].compactMap(\.self)
        let isOneSlide = places == nil && items.count == 1 && items[0].info.kind == .image
        guard !items.isEmpty, !isOneSlide else { return nil }
        let current = entries.firstIndex { $0.offset == report.queueIndex }
        let undo = SavedUndo(
            places: places.map { _ in entries.map(\.offset) }, current: current,
            position: report.track?.kind == .radio ? nil : report.position, state: report.state.rawValue,
            shuffle: report.mode?.shuffle, repeats: report.mode?.repeats.rawValue,
            files: try await offload { try self.services.files.companions(of: items) },
            endsWithStation: (station != nil).ifTrue)
        return (undo, items)
    }

    private static func putBack(_ items: [MediaItem], at places: [Int], in queue: any PlayerQueue, as undo: SavedUndo)
        async throws
    {
        var current: Int?
        for (number, (item, place)) in zip(items, places).enumerated() {
            let end = try await queue.add([item], next: false)
            if place < end { try await queue.move(from: end, to: place) }
            if number == undo.current { current = min(place, end) }
        }
        guard let current else { return }
        guard undo.wasUnderWay else { return await queue.point(at: current) }
        try await queue.jump(to: current, from: undo.position)
    }

    private static func restore(
        _ saved: [MediaItem], in session: PlayerSession, as undo: SavedUndo, after action: Undoable.Action
    ) async throws {
        var items = saved
        let station = undo.endsWithStation == true ? items.popLast() : nil
        let report = await session.report
        if !undo.wasUnderWay, report.state != .stopped, report.queueIndex != nil || action == .replace {
            try await session.queue.stop()
        }
        let places = try await places(holding: items, in: session.queue)
        if places == nil, undo.current == nil || !undo.wasUnderWay { try await session.queue.clear() }
        let queue = try await session.queue(for: saved)
        let current = undo.current.map { places?[$0] ?? $0 }
        if let current, undo.wasUnderWay, places != nil {
            try await queue.jump(to: current, from: undo.position)
        } else if let current, undo.wasUnderWay {
            try await queue.replace(with: items, playing: current, from: undo.position, shuffle: nil)
        } else {
            if places == nil, !items.isEmpty { _ = try await queue.add(items, next: false) }
            if let current { await queue.point(at: current) }
        }
        if queue is DeviceQueue { await session.hubQueue.forget() }
        if let station { return try await queue.replace(with: [station], playing: 0, from: nil, shuffle: nil) }
        guard let shuffle = undo.shuffle, let repeats = undo.repeats.flatMap(RepeatMode.init) else { return }
        await attempt("Setting the mode") { try await queue.setMode(PlayMode(shuffle: shuffle, repeats: repeats)) }
    }

    /// Where a player's own queue still has them all, as after a station. Its other entries could not be put back.
    private static func places(holding items: [MediaItem], in queue: any PlayerQueue) async throws -> [Int]? {
        guard queue is DeviceQueue else { return nil }
        let present = try await queue.items().enumerated().filter(\.element.isFetchable)
        return present.map(\.element.ref.key) == items.map(\.ref.key) ? present.map(\.offset) : nil
    }
}

extension SavedUndo {
    fileprivate var wasUnderWay: Bool {
        (current != nil || endsWithStation == true) && state != PlaybackState.stopped.rawValue
    }
}
