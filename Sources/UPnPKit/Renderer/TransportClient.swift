import HearthBase
import MediaModel
import Synchronization

/// Drives an AVTransport service in the way that the most renderers put up with.
package final class TransportClient: Sendable {
    private static let wrongState = 701
    private static let locked = 705
    /// Renderers built on libupnp give this code for every refusal.
    private static let failed = 501
    private static let retryPause = Duration.milliseconds(250)

    package let service: RemoteService
    private let subscription: Subscription
    private let state: Mutex<RendererState>
    private let room: Budget.Claim
    /// The state as events last told it, and how many polls in a row have said otherwise.
    private let evented = Mutex<(transport: RendererState.Transport?, contradictions: Int)>((nil, 0))
    private let eventCount = Atomic(0)
    /// Whether replies may have replaced what a newer event told. Events do not repeat themselves, so it is asked again.
    private let isInDoubt = Atomic(false)

    package init(_ service: RemoteService) {
        self.service = service
        room = service.claimRoom()
        subscription = Subscription(to: service)
        state = Mutex(RendererState(location: service.endpoint.controlURL))
    }

    package var isLive: Bool { subscription.isLive }

    package func follow(inbox: EventInbox, changed: @escaping @Sendable () -> Void) async {
        await subscription.run(inbox: inbox) { [self] changes in
            eventCount.wrappingAdd(1, ordering: .sequentiallyConsistent)
            let merged = state.withLock { state in
                state.merge(event: changes)
                state.fit(within: room)
                return state
            }
            if changes["TransportState"] != nil { evented.withLock { $0 = (merged.transport, 0) } }
            changed()
        }
    }

    /// Asks for what events do not carry, or for everything while none come. A refused query loses only its part.
    package func read() async throws -> RendererState {
        let eventsBefore = eventCount.load(ordering: .sequentiallyConsistent)
        let asksForAll = isInDoubt.exchange(false, ordering: .relaxed) || !isLive
        let queries: [AVTransport] = asksForAll ? [.getMediaInfo, .getTransportSettings] : []
        var replies: [SOAPArguments] = [["RelTime": ""]]
        do {
            // The state comes last. Otherwise a track that ends between the two would seem to play from its start, and
            // its stop to be the user's.
            for query in queries + [.getPositionInfo, .getTransportInfo] {
                if let reply = try await unlessRefused({ try await service.call(query, 0) }) { replies.append(reply) }
            }
        } catch {
            subscription.restart()
            throw error
        }
        let result = state.withLock { state in
            for reply in replies { state.merge(reply: reply) }
            state.fit(within: room)
            return state
        }
        if asksForAll, eventCount.load(ordering: .sequentiallyConsistent) != eventsBefore {
            isInDoubt.store(true, ordering: .relaxed)
        }
        noticeSilence(polled: result.transport)
        return result
    }

    /// Stops, loads and plays. Without the stop, some renderers answer 705 and others play on with the old track.
    package func play(uri: String, metadata: String) async throws {
        _ = try await unlessRefused { try await service.call(AVTransport.stop, 0) }
        try await load(uri: uri, metadata: metadata)
        try await start(attempts: 40)
    }

    package func load(uri: String, metadata: String) async throws {
        try await patiently(attempts: 4) {
            do {
                return try await service.call(AVTransport.setAVTransportURI, 0, uri, metadata)
            } catch let refusal as Failure where refusal.code == Self.wrongState {
                // LG's sets refuse a new track until they have stopped the old one.
                _ = try await unlessRefused { try await service.call(AVTransport.stop, 0) }
                throw refusal
            }
        }
        state.withLock { $0.merge(reply: ["CurrentURI": uri, "CurrentURIMetaData": metadata]) }
    }

    /// False if the renderer has no such action or refuses it. An empty `uri` withdraws the next track.
    package func setNext(uri: String, metadata: String) async throws -> Bool {
        let reply = try await unlessRefused {
            try await service.call(AVTransport.setNextAVTransportURI, 0, uri, metadata)
        }
        if reply != nil { state.withLock { $0.merge(reply: ["NextURI": uri, "NextURIMetaData": metadata]) } }
        return reply != nil
    }

    package func resume() async throws { try await start(attempts: 1) }

    package func pause() async throws {
        try await patiently(unless: .paused) { try await service.call(AVTransport.pause, 0) }
    }

    package func stop() async throws {
        try await patiently(unless: .stopped) { try await service.call(AVTransport.stop, 0) }
    }

    package func seek(to seconds: Double) async throws {
        let time = ClockTime.format(seconds)
        do {
            try await patiently { try await service.call(AVTransport.seek, 0, "REL_TIME", time) }
        } catch let refusal as Failure where refusal.code == 710 {
            try await service.call(AVTransport.seek, 0, "ABS_TIME", time)
        }
    }

    package func setPlayMode(_ mode: UPnPPlayMode) async throws {
        try await service.call(AVTransport.setPlayMode, 0, mode.name)
        state.withLock { $0.merge(reply: ["PlayMode": mode.name]) }
    }

    private func start(attempts: Int) async throws {
        try await patiently(attempts: attempts, unless: .playing) { try await service.call(AVTransport.play, 0, "1") }
    }

    /// Repeats an action that is refused for the renderer's state: for 30 s while that is in transition, as LG's is
    /// for long, and otherwise `attempts` times. Being in the state `goal` already is success.
    private func patiently(
        attempts: Int = 1, unless goal: RendererState.Transport? = nil, _ action: () async throws -> SOAPArguments
    ) async throws {
        var attemptsLeft = attempts
        var waitsLeft = 120
        while true {
            do {
                _ = try await action()
                return
            } catch let refusal as Failure where [Self.wrongState, Self.locked, Self.failed].contains(refusal.code) {
                var now = RendererState(location: "")
                now.merge(
                    reply: try await unlessRefused { try await service.call(AVTransport.getTransportInfo, 0) } ?? [:])
                if let goal, now.transport == goal { return }
                // A transition may have ended just after the refusal, so a wrong state is always tried again.
                if now.transport == .transitioning {
                    waitsLeft -= 1
                } else {
                    attemptsLeft -= refusal.code == Self.failed ? 10 : 1
                }
                let mayTryAgain = attemptsLeft >= 0 && waitsLeft > 0
                guard mayTryAgain, !now.hasFailed else { throw refusal }
                try await Task.sleep(for: Self.retryPause)
            }
        }
    }

    /// A renderer that restarted without announcing it has forgotten the subscription, and changes in silence.
    private func noticeSilence(polled: RendererState.Transport?) {
        let isSilent = evented.withLock { evented in
            evented.contradictions =
                evented.transport == nil || evented.transport == polled ? 0 : evented.contradictions + 1
            return evented.contradictions >= 3
        }
        if isSilent { subscription.restart() }
    }
}
