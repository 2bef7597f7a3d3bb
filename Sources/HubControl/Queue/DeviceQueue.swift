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
    /// What was handed over, by the address that the player reports. Plain songs are left out, since they are many.
    private var handed: [String: (item: MediaItem, cue: Cue)] = [:]
    private var plainSongs: Set<String> = []
    /// A track that may yet die early, and do better in another format.
    private var untried: (url: String, since: ContinuousClock.Instant)?
    /// The addresses that were handed over and lead to this process.
    private var served: Set<String> = []
    private var lastActive = ContinuousClock.now
    private var notedPosition: Double?
    /// Why an entry was left out.
    private var problem: String?
    /// Where it last was in its queue, for going back there after a live stream.
    private var lastIndex = 0
    /// Where `resume` is to start, since a player cannot be sent to an entry without playing it.
    private var pointed: Int?
    /// False from an edit until the next report.
    private var isCountCurrent = false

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

    var isOnResumedItem: Bool { last.track.flatMap(resumedItem) != nil }

    /// The item behind a track, if it is one that goes on where it was left. It may date from before a restart.
    private func resumedItem(behind track: Track) -> MediaItem? {
        guard !plainSongs.contains(track.url) else { return nil }
        let item = handed[track.url]?.item ?? attempt("Tracing a track") { try link.originals([track]) }?.first
        return item.flatMap { $0.isFetchable && $0.isResumed(lasting: track.duration) ? $0 : nil }
    }

    /// For a track that the player has just started from its beginning.
    private func windToResumePoint() async throws {
        guard let report = await attempt("Asking \(link.name)", link.player.report), (report.position ?? 0) < 10,
            let item = report.track.flatMap(resumedItem)
        else { return }
        let start = try store.resumePoint(of: item)
        if start > 0 { await link.wind(to: start) }
    }

    func observe(_ told: PlayerReport, isServing: Bool) async -> PlayerReport {
        var report = told
        if told.isMoving, let url = told.track?.url, url != last.track?.url { untried = (url, .now) }
        last = told
        isCountCurrent = true
        if await attempt("Trying a safer plan", tryAgain) == true {
            report = await attempt("Asking \(link.name)", link.player.report) ?? told
            last = report
        }
        lastIndex = report.queueIndex ?? lastIndex
        if report.state != .stopped {
            lastActive = .now
            pointed = nil
        }
        if let pointed, pointed != report.queueIndex {
            report.queueIndex = pointed
            report.track = nil
            report.position = nil
        }
        guard let track = report.track else { return report }
        var shown = report
        // One that is left paused must not undo a mark that was made by hand since.
        let former = exchange(&notedPosition, with: report.position)
        if let position = report.position, position != former, former != nil || report.isMoving,
            let item = resumedItem(behind: track)
        {
            store.noteProgress(of: item, at: position, duration: track.duration, on: link.player.record.id)
        }
        if let cue = handed[track.url]?.cue {
            shown.delivery = cue.delivery
            shown.tracks = cue.menu
        } else if served.contains(track.url) {
            shown.delivery = .direct
        }
        shown.problem = report.problem ?? problem
        return shown
    }

    func count() async throws -> Int {
        if isCountCurrent, let length = last.queueLength { return length }
        return try await all().count
    }

    func items(at places: Range<Int>) async throws -> [MediaItem] {
        let all = try await all()
        return Array(all[places.clamped(to: all.indices)])
    }

    private func all() async throws -> [MediaItem] {
        if let listed, listed.version == last.queueVersion { return listed.items }
        let tracks = try await keeper.queue()
        let originals = try await computing(size: tracks.count, small: 100) { [link] in try link.originals(tracks) }
        let items = zip(tracks, originals).map { handed[$0.url]?.item ?? $1 }
        listed = last.queueVersion.map { ($0, items) }
        return items
    }

    private func noteEdit() {
        listed = nil
        pointed = nil
        isCountCurrent = false
    }

    /// A shuffle of more than the player holds is a draw of as many as it does.
    func replace(with items: [MediaItem], playing index: Int?, from position: Double?, shuffle: Bool?) async throws {
        let repeats = last.mode?.repeats ?? .off
        if shuffle == true, let index, items.indices.contains(index), case let room = await keeper.capacity(),
            items.count > room
        {
            try await replace(with: Self.draw(room, of: items, first: index), playing: 0, from: position)
        } else {
            try await replace(with: items, playing: index, from: position)
        }
        if let shuffle { try await setMode(PlayMode(shuffle: shuffle, repeats: repeats)) }
    }

    static func draw<Item>(_ count: Int, of items: [Item], first: Int) -> [Item] {
        ([first] + items.indices.filter { $0 != first }.shuffled()).prefix(count).map { items[$0] }
    }

    private func replace(with items: [MediaItem], playing index: Int?, from position: Double?) async throws {
        let index = index ?? (last.mode?.shuffle == true ? items.indices.randomElement() : nil) ?? 0
        guard items.indices.contains(index) else { throw Failure.nothingQueued }
        try PlayQueue.checkRoom(for: items.count, limit: await keeper.capacity())
        let negotiator = await link.negotiator()
        problem = nil
        let (place, cue) = try await firstPlayable(of: items, from: index, negotiator)
        let item = items[place]
        handed = [:]
        plainSongs = []
        served = []
        // A station is not a queue entry on these players, so their queue stays as it is.
        let isStation = items.count == 1 && cue.track.kind == .radio
        if !isStation { try await clear() }
        // The sound starts before the rest is handed over, which takes a call for each track.
        let taken = try await cue.offer(to: { [keeper] cue in
            if isStation { return try await keeper.play(cue.track) }
            try await keeper.insert([cue.track], at: nil)
        }) { try await negotiator.cue(saferThan: $0, for: item, wasRefused: true) }
        negotiator.lessons?.learn(from: taken)
        handOver(taken, of: item)
        guard !isStation else { return await link.settle(until: \.isMoving) }
        try await start(at: 0)
        untried = (taken.track.url, .now)
        let seconds = try (place == index ? position : nil) ?? store.resumePoint(of: item)
        if seconds > 0 { await link.wind(to: seconds) }
        try await insert(items[(place + 1)...], at: nil)
        try await insert(items[..<index], at: 0)
    }

    /// Passes over the files that no player would play, unless they are all that is left.
    private func firstPlayable(of items: [MediaItem], from index: Int, _ negotiator: FormatNegotiator) async throws
        -> (place: Int, cue: Cue)
    {
        var place = index
        while true {
            do {
                return (place, try await negotiator.cue(for: items[place]))
            } catch let failure as Failure where failure.isAboutMedia && place + 1 < items.count {
                leaveOut(items[place], because: failure)
                place += 1
            }
        }
    }

    func choose(_ choices: TrackChoices) async throws -> Bool {
        guard let place = last.queueIndex, var item = try await item(at: place) else {
            throw Failure.nothingQueued
        }
        item.choices = choices
        let cue = try await link.negotiator().cue(for: item)
        let position = last.position ?? 0
        try await play(cue, of: item, inPlaceOf: place)
        if position > 0 { await link.wind(to: position) }
        return true
    }

    func carry(_ choices: TrackChoices, to places: [Int]) async throws {
        let items = try await all()
        let negotiator = await link.negotiator()
        noteEdit()
        for place in places where items.indices.contains(place) {
            var item = items[place]
            item.choices = choices
            try await keeper.insert([handOver(negotiator.cue(for: item), of: item)], at: place + 1)
            try await keeper.remove(at: place)
        }
    }

    /// Gives the player a safer plan for a track of ours that it has just died on. Returns whether there was one.
    private func tryAgain() async throws -> Bool {
        guard last.problem != nil, last.blamesMedia, let place = last.queueIndex, let (url, since) = untried.take(),
            url == last.track?.url, since.duration(to: .now).inSeconds < TrackWatch.earlyTime,
            handed[url] != nil || plainSongs.contains(url), let item = try await item(at: place)
        else { return false }
        let negotiator = await link.negotiator()
        let failed = if let known = handed[url] { known.cue } else { try await negotiator.cue(for: item) }
        guard let safer = try await negotiator.cue(saferThan: failed, for: item, wasRefused: false) else {
            negotiator.lessons?.unlearn(from: failed)
            return false
        }
        negotiator.lessons?.learn(from: safer)
        try await play(safer, of: item, inPlaceOf: place)
        untried = (safer.track.url, .now)
        return true
    }

    private func play(_ cue: Cue, of item: MediaItem, inPlaceOf place: Int) async throws {
        try await keeper.insert([handOver(cue, of: item)], at: place + 1)
        try await start(at: place + 1)
        noteEdit()
        try await keeper.remove(at: place)
    }

    func add(_ items: [MediaItem], next: Bool) async throws -> Int {
        let count = try await count()
        try PlayQueue.checkRoom(for: count + items.count, limit: await keeper.capacity())
        let place = next ? min(last.queueIndex.map { $0 + 1 } ?? 0, count) : count
        if let failure = try await insert(items[...], at: place == count ? nil : place), items.count == 1 {
            throw failure
        }
        return place
    }

    func clear() async throws {
        noteEdit()
        try await keeper.clear()
    }

    func remove(at places: Set<Int>) async throws {
        noteEdit()
        // The current entry goes last, so that the player does not start one that is about to go.
        let others = places.filter { $0 != last.queueIndex }.sorted(by: >)
        for place in others { try await keeper.remove(at: place) }
        if let current = last.queueIndex, places.contains(current) {
            try await keeper.remove(at: current - others.count { $0 < current })
        }
        lastIndex -= places.count { $0 < lastIndex }
    }

    func move(from index: Int, to destination: Int) async throws {
        noteEdit()
        try await keeper.move(from: index, to: destination)
        let without = lastIndex - (index < lastIndex ? 1 : 0)
        lastIndex = index == lastIndex ? destination : without + (destination <= without ? 1 : 0)
    }
    func setMode(_ mode: PlayMode) async throws { try await keeper.setMode(mode) }
    func pause() async throws { try await link.pause() }
    func stop() async throws { try await link.stop() }
    func seek(to seconds: Double) async throws { try await link.seek(to: seconds) }

    func jump(to index: Int, from position: Double?) async throws {
        try await start(at: index)
        guard let position else { return try await windToResumePoint() }
        if position > 0 { await link.wind(to: position) }
    }

    func point(at index: Int) {
        lastIndex = index
        pointed = index
    }

    private func start(at index: Int) async throws {
        try await keeper.jump(to: index)
        await link.settle { $0.isMoving && $0.queueIndex == index }
    }

    func next() async throws {
        try await keeper.next()
        await link.settle(until: hasLeftItsPlace)
        try await windToResumePoint()
    }

    func previous() async throws {
        try await keeper.previous()
        await link.settle(until: hasLeftItsPlace)
    }

    private var hasLeftItsPlace: @Sendable (PlayerReport) -> Bool {
        { [last] in
            $0.queueIndex != last.queueIndex || $0.state == .stopped || ($0.position ?? 0) < (last.position ?? 1)
        }
    }

    func resume() async throws {
        guard last.state == .stopped else { return try await link.resume() }
        if let place = pointed.take(), try await place < count() { return try await jump(to: place, from: nil) }
        guard last.track == nil else {
            try await link.resume()
            return try await windToResumePoint()
        }
        let count = try await count()
        guard count > 0 else { throw Failure.nothingQueued }
        try await jump(to: last.queueIndex ?? (lastIndex < count ? lastIndex : 0), from: nil)
    }

    /// An item that the player cannot be given is left out, with a note. Returns why the last such one was.
    @discardableResult
    private func insert(_ items: ArraySlice<MediaItem>, at place: Int?) async throws -> Failure? {
        let batchSize = 25
        let negotiator = await link.negotiator()
        var inserted = 0
        var lastFailure: Failure?
        for offset in stride(from: 0, to: items.count, by: batchSize) {
            var tracks: [Track] = []
            for item in items.dropFirst(offset).prefix(batchSize) {
                do { tracks.append(handOver(try await negotiator.cue(for: item), of: item)) } catch let failure
                    as Failure
                {
                    leaveOut(item, because: failure)
                    lastFailure = failure
                }
            }
            if !tracks.isEmpty { try await keeper.insert(tracks, at: place.map { $0 + inserted }) }
            inserted = inserted + tracks.count
            noteEdit()
        }
        return lastFailure
    }

    private func leaveOut(_ item: MediaItem, because failure: Failure) {
        let title = item.info.title ?? "An entry"
        let complaint = "\(title) was left out. \(failure.description.trimmingPrefix(title + ": "))"
        Log.complain(complaint)
        problem = complaint
    }

    /// Notes what must be known of a track while the player has it.
    @discardableResult
    private func handOver(_ cue: Cue, of item: MediaItem) -> Track {
        let isPlainSong = cue.delivery == .direct && !item.isResumed(lasting: cue.track.duration ?? .infinity)
        if isPlainSong { plainSongs.insert(cue.track.url) } else { handed[cue.track.url] = (item, cue) }
        if cue.needsHub { served.insert(cue.track.url) }
        lastActive = .now
        return cue.track
    }
}
