import AirPlayKit
import HearthBase
import HearthNet
import HubCore
import MediaModel
import Synchronization

extension AirPlaySpeaker: SyncedOutput {
    /// With a second in hand, it still has time to ask for what is lost.
    private static let terms = OutputTerms(
        format: AirPlay.format, leadTime: PacketSchedule.leadTime, latency: Microseconds(seconds: 1))
    /// A session keeps phones out, so a pause ends it after this long.
    private static let longestPause = Duration.seconds(30)
    /// Sound comes over two seconds before it is heard, and a new session needs over half a second to play it.
    private static let longestOpening = Duration.milliseconds(1500)
    /// Packets leave a few at a time, which spares the processor.
    private static let sendingInterval = Microseconds(milliseconds: 40)
    /// More at once would overflow a small receiver.
    private static let longestBurst = 32

    var isExact: Bool { true }

    /// It has a session only while there is sound, and for a while in a pause.
    func hold(seizing: Bool, report: @escaping @Sendable (OutputTerms?) async -> Void) async throws {
        state.withLock { $0.schedule = PacketSchedule() }
        defer { state.withLock { $0.schedule = nil } }
        try await race(
            { try await self.playSessions(seizing: seizing) { await report(Self.terms) } },
            { try await self.stepOutWhileLate(report: report) })
    }

    func send(_ event: StreamEvent) {
        let hadSound = hasSound
        state.withLock { state in
            switch event {
            case .start: break
            case .sound(let packets): for packet in packets { state.schedule?.add(packet) }
            case .clear, .end: state.schedule?.clear()
            }
        }
        soundChanges.send(())
        if hasSound != hadSound { displayChanges.send(()) }
    }

    func news() -> AsyncStream<OutputNews> { happenings.subscribe(keeping: 16) }

    private var hasSound: Bool { state.withLock(\.hasSound) }

    private func wait(until condition: @Sendable (State) -> Bool) async throws {
        for await _ in displayChanges.subscribe(keeping: 1, startingWith: ())
        where state.withLock({ condition($0) }) { return }
        throw CancellationError()
    }

    private func playSessions(seizing: Bool, onceAdmitted: () async -> Void) async throws {
        if seizing {
            try await playSession(onceOpen: onceAdmitted)
        } else {
            try await checkAdmission()
            await onceAdmitted()
        }
        while true {
            try await wait { $0.hasSound || $0.isCalled }
            try await playSession {}
        }
    }

    /// Gives up its sound while a session is too slow to open. A group that has no other room then waits for it, and so
    /// the beginning of a song is not lost.
    private func stepOutWhileLate(report: (OutputTerms?) async -> Void) async throws {
        while true {
            try await wait { $0.isAwaited }
            try await race(
                { try await self.wait { !$0.isAwaited } }, { try await Task.sleep(for: Self.longestOpening) })
            let isLate = state.withLock { state in
                if state.isAwaited { state.isCalled = true }
                return state.isAwaited
            }
            guard isLate else { continue }
            await report(nil)
            try await wait { !$0.isCalled }
            await report(Self.terms)
        }
    }

    /// Returns when the speaker is no longer needed.
    private func playSession(onceOpen: () async -> Void) async throws {
        guard let (streamID, place) = state.withLock({ $0.schedule.map { ($0.streamID, $0.next) } }) else { return }
        let resend: ReturnPorts.Resend = { [self] count, first in
            state.withLock { $0.schedule?.resending(count, from: first) } ?? []
        }
        try await ports.serving(location.endpoint.address, resend: resend) { lease in
            try await RTSPConnection.with(location.endpoint, password: password()) { connection in
                let session = try await AirPlaySession(
                    on: connection, habits: location.habits, lease: lease, streamID: streamID, from: place,
                    level: wantedLevel())
                try await play(in: session, onceOpen: onceOpen)
            }
        }
    }

    private func play(in session: AirPlaySession, onceOpen: () async -> Void) async throws {
        state.withLock { state in
            state.session = session
            state.isDismissed = false
            state.schedule?.noteFlush()
        }
        defer { state.withLock { $0.session = nil } }
        do {
            try await setFirstVolume(of: session)
            try await stream(to: session, onceOpen: onceOpen)
            try Task.checkCancellation()
            await attempt("Ending an AirPlay session", session.end)
        } catch let failure as Failure where failure.kind == .disconnected && !session.connection.isUnanswered {
            // A speaker hangs up unprovoked when another sender takes it, and must then be left alone.
            let isThere = await attempt("Asking \(record.name)", checkAdmission) != nil
            throw isThere ? Failure(.conflict, "Someone else has taken it.") : failure
        } catch {
            await despiteCancellation(within: .seconds(2), session.end)
            throw error
        }
    }

    private func stream(to session: AirPlaySession, onceOpen: () async -> Void) async throws {
        state.withLock { state in
            state.isStreaming = true
            state.isCalled = false
        }
        displayChanges.send(())
        defer {
            state.withLock { $0.isStreaming = false }
            displayChanges.send(())
        }
        await onceOpen()
        try await race(
            { try await self.keepSending(to: session) }, { try await self.keepShowing(in: session) },
            session.connection.untilEnded, { try await self.untilUnneeded(session) })
    }

    private func keepSending(to session: AirPlaySession) async throws {
        while true {
            let changes = soundChanges.subscribe(keeping: 1)
            if let place = state.withLock({ $0.schedule.flatMap { $0.needsFlush ? $0.next : nil } }) {
                try await session.flush(to: place)
                state.withLock { $0.schedule?.noteFlush() }
            }
            let now = clock.now
            let (datagrams, due) = state.withLock { state in
                (state.schedule?.take(dueBy: now, limit: Self.longestBurst) ?? [], state.schedule?.due)
            }
            for datagram in datagrams { session.send(datagram) }
            try await race(
                { for await _ in changes { return } },
                { [clock] in
                    guard let due else { return await untilCancelled() }
                    guard due > now else { return try await Task.sleep(for: .milliseconds(2)) }
                    try await clock.sleep(until: max(due, now + Self.sendingInterval))
                })
            try Task.checkCancellation()
        }
    }

    private func untilUnneeded(_ session: AirPlaySession) async throws {
        var deadline: ContinuousClock.Instant?
        while true {
            let changes = displayChanges.subscribe(keeping: 1)
            deadline = hasSound ? nil : deadline ?? .now + Self.longestPause
            let isDismissed = state.withLock { state in
                state.isCalled = false
                return state.isDismissed
            }
            // It cannot end sooner, and meanwhile there may be sound, which would start late in another session.
            let end = deadline.map { isDismissed ? session.earliestEnd : $0 }
            if let end, end <= .now { return }
            await changes.waitForNext(atMost: end.map { $0 - .now } ?? .seconds(3600))
            try Task.checkCancellation()
        }
    }
}
