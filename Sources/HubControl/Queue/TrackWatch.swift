import HubCore
import MediaModel

/// Works out from a player's reports what became of the track that the hub gave it.
///
/// A renderer says STOPPED alike when a track runs out, when someone uses its own remote and when it fails. The watch
/// is told the time, in seconds of the calendar so that it can be saved, and does no input or output.
struct TrackWatch: Equatable, Sendable {
    enum Verdict: Equatable {
        case carryOn
        /// The player went on to the preloaded track by itself.
        case movedOn
        case ended
        case stopped
        case takenOver
        case failed(String)
        /// It should be started again from that position.
        case interrupted(at: Double)
    }

    /// How far short of its length a track may seem to end: positions come in whole seconds, and late.
    private static let endMargin = 3.0
    /// How long a player may take to start, or sit at one position while it claims to play.
    private static let patience = 12.0
    /// A track that fails before it has played this long may do better in another format.
    static let earlyTime = 15.0
    /// After the hub was away for longer, starting the next track would startle the household.
    private static let longestAbsence = 600.0

    private(set) var current: Cue
    var next: Cue?
    /// Whether this player has been seen to count its position, as some never do.
    private(set) var positionMoves: Bool
    /// Stopped on purpose. The watch goes on, in case someone presses Play on the device.
    private(set) var isResting = false
    private var slideSeconds: Double
    private var formerURL: String?
    /// The address under which the player reports the track, if that is not the one it was given.
    private var alias: String?
    private var hasStarted = false
    private(set) var isRunning = false
    private var wasAway = false
    /// Whether anyone has wound or stopped it, so that a stop is no early death.
    private var wasHandled = false
    private var loadedAt: Double
    /// The last position that was news, and when it was reported.
    private var position = 0.0
    private var positionAt: Double
    private var seenAt: Double

    init(_ cue: Cue, at now: Double, slideSeconds: Double, following former: TrackWatch?) {
        current = cue
        self.slideSeconds = slideSeconds
        formerURL = former?.alias ?? former?.current.track.url
        loadedAt = now
        positionAt = now
        seenAt = now
        positionMoves = former?.positionMoves ?? false
        isRunning = cue.track.kind == .image
        if cue.offset == nil, !cue.needsWinding { position = cue.start }
    }

    /// Where in the media the player probably is.
    func estimate(at now: Double) -> Double {
        (current.offset ?? 0) + position + (isRunning ? max(0, now - positionAt) : 0)
    }

    /// How long until the track should end, if it is playing and that is known.
    func remaining(at now: Double) -> Double? { isRunning ? length.map { $0 - estimate(at: now) } : nil }

    /// Whether the player was told to play and has yet to begin.
    var isStarting: Bool { !hasStarted && !isResting }

    /// Whether the player has got no further than the first seconds that it was given.
    var isEarly: Bool { played < Self.earlyTime }

    private var played: Double { (current.offset ?? 0) + position - current.start }

    mutating func rest(at now: Double) {
        wasHandled = true
        hold(at: now)
        isResting = true
    }

    /// Stops or starts the count, for a pause that no report will show.
    mutating func hold(_ isHeld: Bool = true, at now: Double) {
        position = estimate(at: now) - (current.offset ?? 0)
        positionAt = now
        isRunning = !isHeld
    }

    mutating func sought(to seconds: Double, at now: Double) {
        wasHandled = true
        position = seconds
        positionAt = now
    }

    mutating func show(subtitlesOf cue: Cue) {
        current.track.subtitles = cue.track.subtitles
        current.menu = cue.menu
    }

    /// For a watch that was read back from the store.
    mutating func noteAbsence() { wasAway = true }

    mutating func observe(_ report: PlayerReport, at now: Double) -> Verdict {
        let absence = now - seenAt
        let isBack = exchange(&wasAway, with: false)
        seenAt = now
        if report.track.map({ Self.matches($0, current) }) == true { alias = nil }
        if let track = report.track, isAnother(track) {
            let isAliasOver = alias != nil && isNearEnd(at: now)
            if let next, Self.matches(track, next) || isAliasOver {
                // The old track's end is the best guess at this one's start.
                let start = min(now, now + max(remaining(at: now) ?? 0, -absence))
                self = TrackWatch(next, at: start, slideSeconds: slideSeconds, following: self)
                hasStarted = true
                isRunning = true
                wasAway = isBack
                seenAt = isBack ? now - absence : now
                alias = Self.matches(track, next) ? nil : track.url
                return .movedOn
            }
            guard isStarting, now - loadedAt < Self.patience, !report.isAddressExact else { return .takenOver }
            // Some players report the old address for a moment, and some the one that they were redirected to.
            // Kodi keeps the old one for as long as it shows photos.
            guard track.url != formerURL || current.track.kind == .image else { return .carryOn }
            alias = track.url
        }
        if current.track.kind == .image { return observeSlide(report, at: now, isStale: absence > Self.longestAbsence) }
        if report.state != .stopped { return observeActive(report, at: now) }
        guard !isResting else { return .carryOn }
        let verdict = absence > Self.longestAbsence ? .stopped : judgeStop(report, at: now, isBack: isBack)
        if verdict == .stopped { rest(at: now - min(absence, now - positionAt)) }
        return verdict
    }

    private var length: Double? { current.track.kind == .image ? slideSeconds : current.track.duration }

    private mutating func observeActive(_ report: PlayerReport, at now: Double) -> Verdict {
        // A conversion's stream has no length of its own, and just after a change the length may be the old track's.
        let lacksLength = current.track.duration == nil && current.offset == nil && current.track.kind != .radio
        if lacksLength, position > 0 {
            current.track.duration = report.track?.duration
        }
        let isPlaying = report.state == .playing
        if let reported = report.position, reported != position {
            positionMoves = positionMoves || isRunning && isPlaying && reported > position
            position = reported
            positionAt = now
        }
        if isPlaying != isRunning, positionMoves {
            positionAt = now
            isRunning = isPlaying
        }
        if isPlaying != isRunning { hold(!isPlaying, at: now) }
        hasStarted = hasStarted || report.state != .buffering
        isResting = false
        // Some players go on claiming to play when their source has died.
        let isStuck = isPlaying && positionMoves && report.position != nil && now - positionAt > Self.patience
        guard isStuck, current.track.kind != .radio else { return .carryOn }
        hold(at: positionAt)
        return isNearEnd(at: now) ? .ended : .interrupted(at: estimate(at: now))
    }

    private func judgeStop(_ report: PlayerReport, at now: Double, isBack: Bool) -> Verdict {
        let lastKnown = (current.offset ?? 0) + position
        let lostItsSource = isBack && isRunning && current.needsHub
        if lostItsSource, !isNearEnd(at: now) { return .interrupted(at: lastKnown) }
        if let problem = report.problem { return .failed(problem) }
        if let reachedEnd = report.reachedEnd, hasStarted || reachedEnd || report.isAddressExact {
            return reachedEnd ? .ended : .stopped
        }
        guard hasStarted else {
            // A short track may come and go between two reports.
            if let length, length < Self.endMargin, now - loadedAt > Self.endMargin { return .ended }
            return now - loadedAt > Self.patience ? .failed("It did not start to play.") : .carryOn
        }
        if current.track.kind == .radio { return .stopped }
        // Many TVs report no error when they give up on a film: they start, and stop at once.
        let stoppedAtOnce = current.track.kind == .video && played <= 2 && now - loadedAt < 5 && !wasHandled
        if stoppedAtOnce, !isNearEnd(at: now) { return .failed("It stopped as soon as it had started.") }
        // With no length to judge by, a queue that goes on is the lesser evil.
        return isNearEnd(at: now) || length == nil && isRunning ? .ended : .stopped
    }

    /// The hub times slides itself. Some players stop as soon as a picture is up, so only a later stop is the user's.
    private mutating func observeSlide(_ report: PlayerReport, at now: Double, isStale: Bool) -> Verdict {
        guard !isResting else { return .carryOn }
        if let problem = report.problem { return .failed(problem) }
        let wasStopped = report.state == .stopped && (hasStarted || report.isAddressExact) && report.reachedEnd != true
        if isStale || wasStopped {
            rest(at: now)
            return .stopped
        }
        hasStarted = hasStarted || report.state == .playing && now - loadedAt >= 1
        return remaining(at: now).map { $0 <= 0 } == true ? .ended : .carryOn
    }

    private func isAnother(_ reported: Track) -> Bool {
        !reported.url.isEmpty && !Self.matches(reported, current) && reported.url != alias
    }

    private func isNearEnd(at now: Double) -> Bool { length.map { estimate(at: now) >= $0 - Self.endMargin } ?? false }

    private static func matches(_ reported: Track, _ cue: Cue) -> Bool { reported.isAt(cue.track.url) }
}

extension TrackWatch {
    init(_ saved: SavedWatch) {
        current = saved.current.cue
        next = saved.next?.cue
        positionMoves = saved.positionMoves
        isResting = saved.isResting
        slideSeconds = saved.slideSeconds
        formerURL = saved.formerURL
        alias = saved.alias
        hasStarted = saved.hasStarted
        isRunning = saved.isRunning
        wasAway = saved.wasAway
        loadedAt = saved.loadedAt
        position = saved.position
        positionAt = saved.positionAt
        seenAt = saved.seenAt
    }

    var saved: SavedWatch {
        SavedWatch(
            current: SavedCue(current), next: next.map(SavedCue.init), positionMoves: positionMoves,
            isResting: isResting, slideSeconds: slideSeconds, formerURL: formerURL, alias: alias,
            hasStarted: hasStarted, isRunning: isRunning, wasAway: wasAway, loadedAt: loadedAt, position: position,
            positionAt: positionAt, seenAt: seenAt)
    }
}
