import HearthBase
import HubCore
import MediaModel

/// The queue that the hub keeps for a player that takes one track at a time. Its session makes one call at a time.
///
/// This file has the user's commands; `HubQueue+Playing.swift` follows the player from track to track, and
/// `HubQueue+Saving.swift` makes each change whole or not at all.
actor HubQueue: PlayerQueue {
    /// Later in a track than this, `previous` goes back to its start.
    private static let restartAfter = 5.0

    let playerID: String
    let token = Int.random(in: 1...Int.max)
    let store: PlaybackStore
    /// Seconds of the calendar.
    let now: @Sendable () -> Double
    var link: PlayerLink

    var state = QueueState()
    var entries = QueueEntries()
    var stored = (progress: QueueState.Progress(), revision: 0, at: 0.0)
    var last = PlayerReport(state: .stopped)
    /// Whether the player must be told anew what follows.
    var isNextStale = true
    /// Some players forget their next track when they are given a new one, and some keep it.
    var mayHaveForgottenNext = false
    /// Entries that failed in a row, so that a queue of bad ones does not spin.
    var failures = 0
    /// Where a track was last started again, so that one which stalls at the same place is given up.
    var lastRestart: (entry: Int, position: Double)?
    /// Where a stream was stopped because the player refused to pause it.
    var heldPosition: Double?
    var problem: String?
    var couldSave = true
    /// Changes with the entries or their order.
    var version = Int.random(in: 0..<1 << 30)

    init(playerID: String, link: PlayerLink, store: PlaybackStore, now: @escaping @Sendable () -> Double) {
        self.playerID = playerID
        self.link = link
        self.store = store
        self.now = now
    }

    var watch: TrackWatch? {
        get { state.progress.watch }
        set { state.progress.watch = newValue }
    }

    /// Whether the player is on this queue, even if stopped.
    var isInCharge: Bool { watch != nil }

    var needsHub: Bool {
        guard let watch, !watch.isResting, state.progress.owner == token else { return false }
        return watch.current.needsHub || state.queue.entry(after: watch.current.entry, isSkip: false) != nil
    }

    /// What the player must be able to do for these entries.
    var neededFeatures: Set<Feature> { entries.neededFeatures }

    /// Of these files and those of the entries that have left, the ones that it does not need.
    func takeUnusedFiles(adding candidates: Set<String>) -> Set<String> { entries.takeUnusedFiles(adding: candidates) }

    /// Lets something else play, and keeps the queue and its place. Returns the address of the track that was to
    /// follow if the player will not forget it, and so may go on to it by itself.
    func standAside() async -> String? {
        guard let watch else { return nil }
        noteProgress()
        self.watch = nil
        checkpoint()
        guard let next = watch.next, let player = link.player.offering(.gapless) else { return nil }
        let isWithdrawn = await attempt("Withdrawing the next track") { try await player.preload(nil) } != nil
        return isWithdrawn ? nil : next.track.url
    }

    /// For when the device has restarted or moved.
    func reconnect(_ link: PlayerLink) {
        self.link = link
        isNextStale = true
    }

    /// Returns what it was. It is saved with the next change.
    @discardableResult
    func setSlideSeconds(_ seconds: Double) -> Double { exchange(&state.progress.slideSeconds, with: seconds) }

    /// Changes the settings that are given.
    func configure(isGapless: Bool? = nil, shuffle: Bool? = nil, repeats: RepeatMode? = nil) async throws {
        try await change { state in
            var random = SystemRandomNumberGenerator()
            if let shuffle, shuffle != state.queue.mode.shuffle {
                state.queue.setShuffle(shuffle, current: state.progress.current, using: &random)
            }
            state.queue.repeats = repeats ?? state.queue.repeats
            state.progress.isGapless = isGapless ?? state.progress.isGapless
        }
    }

    func count() -> Int { state.queue.ids.count }

    func items(at places: Range<Int>) -> [MediaItem] {
        state.queue.ids[places.clamped(to: state.queue.ids.indices)].compactMap { entries[$0] }
    }

    func replace(with items: [MediaItem], playing index: Int?, from position: Double?, shuffle: Bool?) async throws {
        guard !items.isEmpty else { throw Failure.nothingQueued }
        try PlayQueue.checkRoom(for: items.count, limit: Limits.queueEntries)
        noteProgress()
        try await change(adding: items, dropping: state.queue.ids) { state in
            var random = SystemRandomNumberGenerator()
            state.queue.removeAll()
            let ids = try state.queue.add(items.count, next: false, current: nil, using: &random)
            let first = index.flatMap { ids.dropFirst($0).first } ?? state.queue.first
            state.queue.setShuffle(shuffle ?? state.queue.mode.shuffle, current: first, using: &random)
            state.progress.current = first
        } then: {
            if let first = state.progress.current { try await begin(first, from: position, skippingBadFiles: true) }
        }
    }

    func add(_ items: [MediaItem], next: Bool) async throws -> Int {
        try PlayQueue.checkRoom(for: count() + items.count, limit: Limits.queueEntries)
        let hadRunOut = state.progress.hasRunOut
        guard let first = state.queue.upcomingIDs(items.count).first else { return 0 }
        try await change(adding: items) { state in
            var random = SystemRandomNumberGenerator()
            try state.queue.add(items.count, next: next && !hadRunOut, current: state.progress.current, using: &random)
            if hadRunOut {
                state.progress.current = first
                state.progress.hasRunOut = false
            }
        } then: {
            // A slide show whose last photo is still up goes on, since a phone sends its photos one by one.
            if hadRunOut, watch != nil { try await begin(first) }
        }
        return state.queue.ids.lastIndex(of: first) ?? 0
    }

    func remove(at places: Set<Int>) async throws {
        let ids = Set(places.map { state.queue.ids[$0] })
        let current = state.progress.current.flatMap { ids.contains($0) ? $0 : nil }
        let following = current.flatMap { state.queue.entry(replacing: $0, without: ids) }
        try await change(dropping: Array(ids)) { state in
            state.queue.remove(ids)
            if current != nil { state.progress.current = following }
        } then: {
            guard current != nil else { return }
            if let following, watch?.isResting == false { try await begin(following) } else { try await release() }
        }
    }

    func move(from index: Int, to destination: Int) async throws {
        try await change { $0.queue.move(from: index, to: destination) }
    }

    func clear() async throws {
        guard count() > 0 || watch != nil else { return }
        try await change(dropping: state.queue.ids) { state in
            state.queue.removeAll()
            state.progress.current = nil
        } then: {
            try await release()
        }
    }

    /// Empties the queue and leaves the player alone, since that has been given something else.
    func forget() async {
        let ids = state.queue.ids
        guard !ids.isEmpty else { return }
        state.queue.removeAll()
        state.progress.current = nil
        watch = nil
        version += 1
        await drop(ids, fromStore: checkpoint())
    }

    func setMode(_ mode: PlayMode) async throws { try await configure(shuffle: mode.shuffle, repeats: mode.repeats) }

    func jump(to index: Int, from position: Double?) async throws {
        try await begin(state.queue.ids[index], from: position)
    }

    func point(at index: Int) {
        guard watch?.isResting != false, state.queue.ids.indices.contains(index) else { return }
        watch = nil
        state.progress.current = state.queue.ids[index]
        checkpoint()
    }

    func next() async throws {
        guard let first = state.queue.first else { throw Failure.nothingQueued }
        guard let id = state.progress.current.map({ state.queue.entry(after: $0, isSkip: true) }) ?? first else {
            throw Failure(
                .conflict, "This is the last entry in its queue.", hint: "Add more with `hearthcast queue add`.")
        }
        try await begin(id, skippingBadFiles: true)
    }

    func previous() async throws {
        guard let current = state.progress.current ?? state.queue.first else { throw Failure.nothingQueued }
        let isUnderWay = watch.map {
            [.audio, .video].contains($0.current.track.kind) && $0.estimate(at: now()) > Self.restartAfter
        }
        try await begin(isUnderWay == true ? current : state.queue.entry(before: current) ?? current, from: 0)
    }

    func pause() async throws {
        guard heldPosition == nil else { return }
        do {
            if watch?.current.track.kind != .image { try await link.pause() }
            watch?.hold(at: now())
        } catch let refusal as Failure where refusal.code != nil && last.isMoving && watch?.current.offset != nil {
            // Some TVs pause only what they can fetch by ranges.
            let position = watch?.estimate(at: now())
            try await stop()
            heldPosition = position
        }
        checkpoint()
    }

    func resume() async throws {
        if let watch, !watch.isResting, watch.current.track.kind == .image {
            self.watch?.hold(false, at: now())
            checkpoint()
            return
        }
        guard last.state == .stopped, let id = state.progress.current ?? state.queue.first else {
            return try await link.resume()
        }
        try await begin(id, from: heldPosition)
    }

    func stop() async throws {
        try await link.stop()
        heldPosition = nil
        if state.progress.hasRunOut { watch = nil }
        watch?.rest(at: now())
        checkpoint()
    }

    func seek(to seconds: Double) async throws {
        if let cue = watch?.current, cue.seeksByRestarting { return try await begin(cue.entry, from: seconds) }
        try await link.seek(to: seconds)
        watch?.sought(to: seconds, at: now())
        checkpoint()
    }

    func choose(_ choices: TrackChoices) async throws -> Bool {
        guard let watch, let before = entries[watch.current.entry] else { throw Failure.nothingQueued }
        let id = watch.current.entry
        var item = before
        item.choices = choices
        let isSwitched = try await switchSubtitles(to: item, in: watch.current)
        entries[id] = item
        do {
            if !isSwitched { try await begin(id, from: heldPosition ?? watch.estimate(at: now())) }
        } catch {
            entries[id] = before
            throw error
        }
        await attempt("Saving a choice of tracks") { try await store.saveEntries([item], from: id, of: playerID) }
        return !isSwitched
    }

    /// Returns false unless only the subtitles differ, and the player has changed to those as it plays.
    private func switchSubtitles(to item: MediaItem, in current: Cue) async throws -> Bool {
        guard let player = link.player as? any SubtitleSwitcher else { return false }
        let cue = try await link.negotiator().cue(
            for: item, entry: current.entry, from: current.start, caution: current.trial?.caution)
        guard cue.track.url == current.track.url, try await player.switchSubtitles(of: cue.track) else { return false }
        watch?.show(subtitlesOf: cue)
        return true
    }

    func carry(_ choices: TrackChoices, to places: [Int]) async throws {
        for id in places.map({ state.queue.ids[$0] }) {
            guard var item = entries[id] else { continue }
            item.choices = choices
            entries[id] = item
            try await store.saveEntries([item], from: id, of: playerID)
        }
    }

    /// Starts an entry at the user's wish.
    ///
    /// - Parameter skippingBadFiles: Whether one that no player would play gives way to the entries after it.
    private func begin(_ id: Int, from position: Double? = nil, skippingBadFiles: Bool = false) async throws {
        failures = 0
        problem = nil
        lastRestart = nil
        var candidate = id
        while true {
            do {
                try await start(candidate, from: candidate == id ? position : nil)
                break
            } catch let failure as Failure where failure.isAboutMedia && skippingBadFiles {
                guard let following = skip(candidate, because: failure.description) else {
                    problem = nil
                    throw failure
                }
                candidate = following
            }
        }
        guard let track = watch?.current.track, track.kind != .image else { return }
        await link.settle { $0.isMoving && $0.track.map { $0.url.isEmpty || $0.isAt(track.url) } != false }
    }

    /// Stops the player if it is on this queue.
    private func release() async throws {
        if watch?.isResting == false { try await stop() }
        guard watch != nil else { return }
        watch = nil
        checkpoint()
    }

}
