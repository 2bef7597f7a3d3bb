import HearthBase
import HubCore
import MediaModel

/// The queue that the hub keeps for a player that takes one track at a time. Its session makes one call at a time.
///
/// This file has the user's commands; `HubQueue+Playing.swift` follows the player from track to track.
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
    var stored = (state: QueueState(), revision: 0, at: 0.0)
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
    var neededFeatures: Set<Feature> {
        Set(state.items.values.map { Feature(playing: $0.info.kind) })
    }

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

    func configure(slideSeconds: Double? = nil, isGapless: Bool? = nil) throws {
        try edit {
            state.progress.slideSeconds = slideSeconds ?? state.progress.slideSeconds
            state.progress.isGapless = isGapless ?? state.progress.isGapless
        }
    }

    func items() -> [MediaItem] { state.queue.ids.compactMap { state.items[$0] } }

    func replace(with items: [MediaItem], playing index: Int?, from position: Double?) async throws {
        noteProgress()
        let before = state
        do {
            state.queue.remove(Set(state.queue.ids))
            state.items = [:]
            state.progress.current = nil
            let ids = try append(items, next: false)
            guard let first = index.flatMap({ ids.dropFirst($0).first }) ?? state.queue.first else {
                throw Failure.nothingQueued
            }
            var random = SystemRandomNumberGenerator()
            state.queue.setShuffle(state.queue.mode.shuffle, current: first, using: &random)
            try await begin(first, from: position, skippingBadFiles: true)
        } catch {
            // What cannot be played must not cost the queue that was there.
            state = before
            throw error
        }
    }

    func add(_ items: [MediaItem], next: Bool) async throws -> Int {
        let hadRunOut = state.progress.hasRunOut
        let ids = try edit {
            let ids = try append(items, next: next && !hadRunOut)
            if hadRunOut {
                state.progress.current = ids.first
                state.progress.hasRunOut = false
            }
            return ids
        }
        // A slide show whose last photo is still up goes on, since a phone sends its photos one by one.
        if hadRunOut, watch != nil, let first = ids.first { try await begin(first) }
        return ids.first.flatMap(state.queue.ids.firstIndex) ?? 0
    }

    func remove(at places: [Int]) async throws {
        let ids = Set(places.map { state.queue.ids[$0] })
        if let id = state.progress.current, ids == [id] {
            let following = state.queue.entry(after: id, isSkip: true).flatMap { $0 == id ? nil : $0 }
            if let following, watch?.isResting == false { try await begin(following) } else { try await release() }
            state.progress.current = following
        }
        try edit {
            state.queue.remove(ids)
            for id in ids { state.items[id] = nil }
        }
    }

    func move(from index: Int, to destination: Int) throws {
        try edit { state.queue.move(from: index, to: destination) }
    }

    func clear() async throws {
        try await release()
        try forget()
    }

    /// Empties the queue and leaves the player alone.
    func forget() throws {
        guard !state.items.isEmpty else { return }
        try edit {
            state.queue.remove(Set(state.queue.ids))
            state.items = [:]
            state.progress.current = nil
            watch = nil
        }
    }

    func setMode(_ mode: PlayMode) throws {
        var random = SystemRandomNumberGenerator()
        try edit {
            if mode.shuffle != state.queue.mode.shuffle {
                state.queue.setShuffle(mode.shuffle, current: state.progress.current, using: &random)
            }
            state.queue.repeats = mode.repeats
        }
    }

    func jump(to index: Int) async throws { try await begin(state.queue.ids[index]) }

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
            return checkpoint()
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

    func choose(_ choices: TrackChoices) async throws {
        guard let watch, let before = state.items[watch.current.entry] else { throw Failure.nothingQueued }
        let id = watch.current.entry
        var item = before
        item.choices = choices
        state.items[id] = item
        do {
            try await begin(id, from: heldPosition ?? watch.estimate(at: now()))
        } catch {
            state.items[id] = before
            throw error
        }
        attempt("Saving a choice of tracks") { try store.update(item, entry: id, of: playerID) }
    }

    private func append(_ items: [MediaItem], next: Bool) throws -> [Int] {
        var random = SystemRandomNumberGenerator()
        let ids = try state.queue.add(items.count, next: next, current: state.progress.current, using: &random)
        state.items.merge(zip(ids, items)) { $1 }
        version += 1
        return ids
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
        watch = nil
    }

    /// Makes a change and saves it, or does neither.
    private func edit<Value>(_ change: () throws -> Value) throws -> Value {
        let before = state
        do {
            let result = try change()
            try save()
            isNextStale = true
            version += 1
            return result
        } catch {
            state = before
            throw error
        }
    }
}
