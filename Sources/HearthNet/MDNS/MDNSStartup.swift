/// How far one name has come through probing and announcing (RFC 6762, section 8). It is handed the time.
struct MDNSStartup {
    typealias Instant = ContinuousClock.Instant

    enum Step { case probe, finishProbing, announce }

    private enum Phase {
        case probing(sent: Int, due: Instant)
        case announcing(left: Int, due: Instant)
        case quiet
    }

    private static let probeInterval = Duration.milliseconds(250)

    private var phase: Phase
    /// The conflicts and lost ties since probing last succeeded.
    private var setbacks = 0
    /// Whether caches may hold its records, so that giving them up takes a goodbye.
    var needsGoodbye = false

    init(now: Instant) { phase = .probing(sent: 0, due: now) }

    var isProbing: Bool { if case .probing = phase { true } else { false } }

    /// An answer that comes before the first probe is not an answer to it.
    var awaitsFirstProbe: Bool { if case .probing(sent: 0, _) = phase { true } else { false } }

    var due: Instant? {
        switch phase {
        case .probing(_, let due), .announcing(_, let due): due
        case .quiet: nil
        }
    }

    /// The step that is due, if any, which then counts as taken.
    mutating func advance(now: Instant) -> Step? {
        guard let due, due <= now else { return nil }
        switch phase {
        case .probing(let sent, _) where sent < 3:
            phase = .probing(sent: sent + 1, due: now + Self.probeInterval)
            return .probe
        case .probing:
            phase = .quiet
            setbacks = 0
            return .finishProbing
        case .announcing(let left, _):
            phase = left > 1 ? .announcing(left: left - 1, due: now + .seconds(1)) : .quiet
            needsGoodbye = true
            return .announce
        case .quiet:
            return nil
        }
    }

    mutating func probeAgain(now: Instant) { phase = .probing(sent: 0, due: now) }

    mutating func noteConflict(now: Instant) { backOff(for: Self.probeInterval, now: now) }

    mutating func noteLostTie(now: Instant) { backOff(for: .seconds(1), now: now) }

    /// Announces twice, unless the name is still being probed for.
    mutating func announce(now: Instant) {
        if !isProbing { phase = .announcing(left: 2, due: now) }
    }

    private mutating func backOff(for pause: Duration, now: Instant) {
        // Many rivals may answer one probe, which is one setback.
        if !awaitsFirstProbe { setbacks += 1 }
        phase = .probing(sent: 0, due: now + (setbacks > 15 ? .seconds(5) : pause))
    }
}
