import HearthBase
import HubCore
import MediaModel

extension HubQueue {
    private static let failureLimit = 10
    /// How often the position is saved while nothing else changes.
    private static let saveInterval = 10.0

    /// How long until something is due to happen.
    var timeToNextChange: Double? { watch?.remaining(at: now()).flatMap { $0 > -5 ? $0 : nil } }

    /// The stream that the player is on, if that is a radio station.
    var stationURL: String? {
        watch.flatMap { entries[$0.current.entry]?.track }.flatMap { $0.kind == .radio ? $0.url : nil }
    }

    func observe(_ report: PlayerReport, isServing: Bool) async throws -> PlayerReport {
        let mayAct = isServing || state.progress.owner == token
        last = report
        // The verdict on the track after may be due too, if both came and went between two reports.
        while let verdict = watch?.observe(last, at: now()) {
            let expected = state.progress.current.flatMap { state.queue.entry(after: $0, isSkip: false) }
            if verdict == .movedOn {
                state.progress.current = watch?.current.entry
                isNextStale = true
            }
            if verdict == .takenOver { watch = nil }
            if mayAct, try await actUnasked(on: verdict, expected: expected) { last = try await link.player.report() }
            guard verdict == .movedOn else { break }
        }
        guard mayAct else { return shown(last) }
        let hasTrack = last.state == .playing || last.state == .paused
        if isNextStale, hasTrack { try await offerNext() }
        let isNews =
            state.progress.current != stored.progress.current
            || watch?.isResting != stored.progress.watch?.isResting
            || watch?.isRunning == false && stored.progress.watch?.isRunning == true
        let isDue = watch?.isResting == false && now() - stored.at > Self.saveInterval
        if isNews || isDue { checkpoint() }
        return shown(last)
    }

    /// Gives the player an entry. With no `position`, a video or a book starts where it was left.
    func start(_ id: Int, from position: Double?) async throws {
        guard let item = entries[id] else { throw Failure.nothingQueued }
        if item.info.kind == .image, !link.player.record.features.contains(.photos) {
            throw Failure.cannot(.photos, device: link.name, advice: link.player.advice(lacking: .photos))
        }
        noteProgress()
        let negotiator = await link.negotiator()
        let position = try position ?? store.resumePoint(of: item)
        try await give(negotiator.cue(for: item, entry: id, from: position), of: item, negotiator)
    }

    private func give(_ preferred: Cue, of item: MediaItem, _ negotiator: FormatNegotiator) async throws {
        var cue = try await preferred.offer(to: link.play) {
            try await negotiator.cue(saferThan: $0, for: item, wasRefused: true)
        }
        if link.player is any WindingPlayer { cue.needsWinding = false }
        negotiator.lessons?.learn(from: cue)
        let former = watch
        watch = TrackWatch(cue, at: now(), slideSeconds: state.progress.slideSeconds, following: former)
        // The player may still hold the track that was to follow the old one.
        watch?.next = former?.next
        mayHaveForgottenNext = true
        state.progress.current = cue.entry
        state.progress.owner = token
        isNextStale = true
        heldPosition = nil
        state.progress.hasRunOut = false
        checkpoint()
        if cue.needsWinding { await link.wind(to: cue.start) }
    }

    /// Gives the player a safer plan for a track that it died on. Returns why the track is lost, if it is.
    private func tryAgain(after cue: Cue, failure reason: String) async throws -> String? {
        guard let item = entries[cue.entry], watch?.isEarly == true, last.blamesMedia else { return reason }
        let negotiator = await link.negotiator()
        do {
            if let safer = try await negotiator.cue(saferThan: cue, for: item, wasRefused: false) {
                try await give(safer, of: item, negotiator)
                return nil
            }
        } catch  where Failure(error) != .overtaken {
            negotiator.lessons?.unlearn(from: cue)
            return Failure(error).withCommandHint.description
        }
        negotiator.lessons?.unlearn(from: cue)
        return reason
    }

    func noteProgress() {
        guard let watch, let item = entries[watch.current.entry] else { return }
        // A film that is left paused or stopped must not undo a mark that was made by hand since.
        let position = watch.estimate(at: now())
        if !watch.isRunning, let saved = stored.progress.watch, !saved.isRunning,
            saved.current.entry == watch.current.entry, abs(saved.estimate(at: now()) - position) < 2
        {
            return
        }
        store.noteProgress(of: item, at: position, duration: watch.current.track.duration, on: playerID)
    }

    private func actUnasked(on verdict: TrackWatch.Verdict, expected: Int?) async throws -> Bool {
        do {
            return try await PlayCause.$isAutomatic.withValue(true) { try await act(on: verdict, expected: expected) }
        } catch let failure as Failure where failure == .overtaken {
            watch = nil
            return true
        }
    }

    /// Returns whether the player was told anything.
    private func act(on verdict: TrackWatch.Verdict, expected: Int?) async throws -> Bool {
        guard let cue = watch?.current else { return false }
        switch verdict {
        case .carryOn, .stopped, .takenOver:
            return false
        case .movedOn:
            failures = 0
            // It kept a track that was withdrawn.
            guard cue.entry != expected else { return false }
            if expected == nil { try await link.player.stop() }
            try await advance(to: expected)
        case .ended:
            failures = 0
            try await advance(to: expected)
        case .interrupted(let position)
        where lastRestart.map { $0.entry != cue.entry || position > $0.position + 30 } ?? true:
            lastRestart = (cue.entry, position)
            try await advance(to: cue.entry, from: position)
        case .interrupted:
            try await link.player.stop()
            try await advance(to: skip(cue.entry, because: "It stalled."))
        case .failed(let reason):
            guard let reason = try await tryAgain(after: cue, failure: reason) else { break }
            try await advance(to: skip(cue.entry, because: reason))
        }
        return true
    }

    /// Plays `first`, or the nearest entry after it that can be played. With none, the queue is over.
    private func advance(to first: Int?, from position: Double? = nil) async throws {
        var candidate = first
        while let id = candidate {
            do {
                return try await start(id, from: id == first ? position : nil)
            } catch {
                let failure = Failure(error)
                // The silence may be the source's, and then the next entry can still be played.
                var isAway = failure.isAboutConnection
                // A group always answers, and fails to start only for want of its rooms.
                if isAway, !(link.player is any GroupPlayer) {
                    isAway = await attempt("Asking the player", link.player.report) == nil
                }
                guard !isAway, failure != .overtaken, !Task.isCancelled else { throw error }
                candidate = skip(id, because: failure.withCommandHint.description)
            }
        }
        state.progress.hasRunOut = true
        // The last slide stays up; anything else is ready to be played again from the top.
        if watch?.current.track.kind == .image, problem == nil {
            watch?.rest(at: now())
        } else {
            noteProgress()
            watch = nil
            state.progress.current = nil
        }
        checkpoint()
    }

    func skip(_ id: Int, because reason: String) -> Int? {
        let title = entries[id]?.info.title ?? "An entry"
        let complaint = "\(title) was not played. \(reason.trimmingPrefix(title + ": "))"
        Log.complain(complaint)
        problem = complaint
        failures = failures + 1
        return failures < min(Self.failureLimit, count()) ? state.queue.entry(after: id, isSkip: true) : nil
    }

    /// Tells the player what follows, so that it can go on without a gap. If it accepts and then stops all the same,
    /// the track ends like any other.
    private func offerNext() async throws {
        guard let watch else { return }
        isNextStale = false
        guard let player = link.player.offering(.gapless) else { return }
        var cue: Cue?
        let wantsNext = state.progress.isGapless && watch.current.track.kind == .audio
        if wantsNext,
            let id = state.queue.entry(after: watch.current.entry, isSkip: false), let item = entries[id],
            item.info.kind == .audio, try store.resumePoint(of: item) == 0
        {
            // If it cannot be played, that is told when its turn comes.
            cue = try? await link.negotiator().cue(for: item, entry: id)
        }
        // A change of track shows only as a change of address.
        if cue?.track.url == watch.current.track.url { cue = nil }
        let isRepeated = exchange(&mayHaveForgottenNext, with: false) && cue != nil
        guard isRepeated || cue?.track != watch.next?.track || cue?.entry != watch.next?.entry else { return }
        do {
            try await player.preload(cue?.track)
            self.watch?.next = cue
        } catch let refusal as Failure where refusal.kind == .unsupported {
            Log.detail("\(link.name): \(refusal.message)")
        }
        checkpoint()
    }

    private func shown(_ report: PlayerReport) -> PlayerReport {
        var shown = report
        shown.queueVersion = String(version)
        shown.problem = problem ?? report.problem
        shown.isGapless = state.progress.isGapless && link.player.record.features.contains(.gapless)
        shown.queueLength = count()
        shown.queueIndex = state.progress.current.flatMap(state.queue.ids.firstIndex)
        guard let watch, let item = entries[watch.current.entry] else {
            // Someone else's playing has its own mode and no place in this queue.
            if report.state == .stopped { shown.mode = state.queue.mode } else { shown.queueIndex = nil }
            return shown
        }
        var track = watch.current.track
        track.duration = track.duration ?? (watch.current.offset == nil ? report.track?.duration : nil)
        // A Roku is given a photo as a long film.
        if track.kind == .image { track.duration = nil }
        track.artwork = item.artwork
        shown.track = track
        shown.mode = state.queue.mode
        shown.next = state.queue.entry(after: watch.current.entry, isSkip: false).flatMap { entries[$0]?.track }
        shown.seeksByRestarting = watch.current.seeksByRestarting
        shown.delivery = watch.current.delivery
        shown.tracks = watch.current.menu
        shown.position = report.position.map { $0 + (watch.current.offset ?? 0) }
        if track.kind == .image, !watch.isResting {
            shown.state = watch.remaining(at: now()) == nil ? .paused : .playing
            shown.position = nil
        } else if let heldPosition {
            shown.state = .paused
            shown.position = heldPosition
        } else if watch.isStarting {
            // What it reports may still be of the track before.
            shown.state = .buffering
            shown.position = watch.estimate(at: now())
        }
        return shown
    }
}
