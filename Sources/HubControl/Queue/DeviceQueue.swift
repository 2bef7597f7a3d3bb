import HearthBase
import HubCore
import MediaModel

/// Drives the queue that a player keeps itself.
actor DeviceQueue: PlayerQueue {
    private let keeper: any QueueKeeper
    private let link: PlayerLink
    private let store: PlaybackStore
    private var last = PlayerReport(state: .stopped)
    private var listed: (version: String, items: [MediaItem])?
    /// The videos that were handed over, by the address that the player reports, for their resume points.
    private var videos: [String: MediaItem] = [:]
    /// The addresses that were handed over and lead to this process.
    private var served: Set<String> = []
    private var lastActive = ContinuousClock.now
    /// Where it last was in its queue, for going back there after a live stream.
    private var lastIndex = 0

    init(_ keeper: any QueueKeeper, link: PlayerLink, store: PlaybackStore) {
        self.keeper = keeper
        self.link = link
        self.store = store
    }

    /// Between two tracks a player may say for a moment that it has stopped.
    var needsHub: Bool {
        guard !served.isEmpty, ContinuousClock.now - lastActive < .seconds(2) else { return false }
        return last.queueIndex != nil || last.track.map { served.contains($0.url) } ?? true
    }

    func observe(_ report: PlayerReport, isServing: Bool) -> PlayerReport {
        last = report
        lastIndex = report.queueIndex ?? lastIndex
        if report.state != .stopped { lastActive = .now }
        if let track = report.track, let video = videos[track.url], let position = report.position {
            store.noteProgress(of: video, at: position, duration: track.duration)
        }
        return report
    }

    func items() async throws -> [MediaItem] {
        if let listed, listed.version == last.queueVersion { return listed.items }
        let items = try await link.originals(keeper.queue())
        listed = last.queueVersion.map { ($0, items) }
        return items
    }

    func replace(with items: [MediaItem], playing index: Int?, from position: Double?) async throws {
        let index = index ?? (last.mode?.shuffle == true ? items.indices.randomElement() : nil) ?? 0
        guard items.indices.contains(index) else { throw Failure.nothingQueued }
        try PlayQueue.checkRoom(for: items.count, limit: await keeper.capacity())
        let cue = try await link.negotiator().cue(for: items[index])
        videos = [:]
        served = []
        let first = handOver(cue, of: items[index])
        // A station is not a queue entry on these players, so their queue stays as it is.
        if items.count == 1, first.kind == .radio { return try await keeper.play(first) }
        // The sound starts before the rest is handed over, which takes a call for each track.
        try await clear()
        try await keeper.insert([first], at: nil)
        try await keeper.jump(to: 0)
        let start = try position ?? store.resumePoint(of: items[index])
        if start > 0 { await link.wind(to: start) }
        try await insert(items[(index + 1)...], at: nil)
        try await insert(items[..<index], at: 0)
    }

    func add(_ items: [MediaItem], next: Bool) async throws -> Int {
        let count = try await self.items().count
        try PlayQueue.checkRoom(for: count + items.count, limit: await keeper.capacity())
        let place = next ? min(last.queueIndex.map { $0 + 1 } ?? 0, count) : count
        if let failure = try await insert(items[...], at: place == count ? nil : place), items.count == 1 {
            throw failure
        }
        return place
    }

    func clear() async throws {
        try await keeper.clear()
        listed = nil
    }

    func remove(at places: [Int]) async throws {
        listed = nil
        for place in places { try await keeper.remove(at: place) }
    }

    func move(from index: Int, to destination: Int) async throws { try await keeper.move(from: index, to: destination) }
    func setMode(_ mode: PlayMode) async throws { try await keeper.setMode(mode) }
    func jump(to index: Int) async throws { try await keeper.jump(to: index) }
    func next() async throws { try await keeper.next() }
    func previous() async throws { try await keeper.previous() }
    func pause() async throws { try await keeper.pause() }
    func stop() async throws { try await keeper.stop() }
    func seek(to seconds: Double) async throws { try await link.seek(to: seconds) }

    func resume() async throws {
        guard last.state == .stopped, last.track == nil else { return try await keeper.resume() }
        let count = try await items().count
        guard count > 0 else { throw Failure.nothingQueued }
        try await keeper.jump(to: last.queueIndex ?? (lastIndex < count ? lastIndex : 0))
    }

    /// An item that the player cannot be given is left out, with a note. Returns why the last such one was.
    @discardableResult
    private func insert(_ items: ArraySlice<MediaItem>, at place: Int?) async throws -> Failure? {
        let batchSize = 25
        let negotiator = await link.negotiator()
        var inserted = 0
        var problem: Failure?
        for offset in stride(from: 0, to: items.count, by: batchSize) {
            var tracks: [Track] = []
            for item in items.dropFirst(offset).prefix(batchSize) {
                do { tracks.append(handOver(try await negotiator.cue(for: item), of: item)) } catch let failure
                    as Failure
                {
                    Log.note("\(item.info.title ?? "An entry") was left out. \(failure)")
                    problem = failure
                }
            }
            if !tracks.isEmpty { try await keeper.insert(tracks, at: place.map { $0 + inserted }) }
            inserted = inserted + tracks.count
            listed = nil
        }
        return problem
    }

    /// Notes what must be known of a track while the player has it.
    private func handOver(_ cue: TrackWatch.Cue, of item: MediaItem) -> Track {
        if cue.track.kind == .video { videos[cue.track.url] = item }
        if cue.needsHub { served.insert(cue.track.url) }
        lastActive = .now
        return cue.track
    }
}
