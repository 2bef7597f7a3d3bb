import HearthBase

/// What a device is doing. A part is nil when the device does not tell it.
package struct RokuState: Equatable, Sendable {
    package var power = PowerMode.standby
    package var screen: ActiveApp?
    package var channel: TVChannel?
    package var player: MediaPlayer?
    package var volume: Int?
    package var isMuted: Bool?
    package var textField: TextField?
    package var canFindRemote = false
    package var canListen = false
    package var isTV = false

    /// Returns false if the event does not tell enough, and the state must be queried.
    mutating func apply(_ event: RokuEvent) -> Bool {
        switch event {
        case .volume(let level, let muted) where isTV:
            volume = level ?? volume
            isMuted = muted ?? isMuted
        case .volume: break
        case .playback(let latest): player = latest
        case .textField(let field): textField = field?.completed(from: textField)
        case .power, .stale: return false
        }
        return true
    }
}

extension RokuClient {
    /// Queries everything. A query that is refused loses only its own part.
    package func state() async throws -> RokuState {
        let info = try await deviceInfo()
        var state = RokuState(
            power: info.power, canFindRemote: info.canFindRemote, canListen: info.supportsListening, isTV: info.isTV)
        guard info.power == .on else { return state }
        async let screen = unlessRefused { try await self.activeApp() }
        async let player = unlessRefused { try await self.mediaPlayer() }
        async let audio = unlessRefused { info.isTV ? try await self.audioDevice() : nil }
        async let field = textField()
        state.screen = try await screen
        state.player = try await player
        state.textField = try await field
        state.volume = try await audio?.volume
        state.isMuted = try await audio?.isMuted
        if state.screen?.app?.id == RokuApp.tunerID { state.channel = try await unlessRefused(activeChannel) }
        return state
    }

    /// Reports the state, and then each change, until cancelled. It follows events, and polls where there are none.
    package func watch(_ report: @escaping @Sendable (Result<RokuState, Failure>) async -> Void) async throws {
        let events = link.events.subscribe(keeping: 16, startingWith: .stale)
        try await race(
            { [link] in
                while true {
                    try await Task.sleep(for: .seconds(2))
                    // A live connection is polled too, more slowly: it can die in silence.
                    if await link.isLive { try await Task.sleep(for: .seconds(3)) }
                    link.events.send(.stale)
                }
            },
            {
                var latest: Result<RokuState, Failure>?
                for await event in events {
                    // After a failure no state is known, so everything is queried again.
                    let next = await self.state(after: event, from: try? latest?.get())
                    if next != latest, !Task.isCancelled { await report(next) }
                    latest = next
                    // A dropped connection is itself an event.
                    if case .failure = next { try await Task.sleep(for: .seconds(1)) }
                }
            })
    }

    private func state(after event: RokuEvent, from known: RokuState?) async -> Result<RokuState, Failure> {
        if var known, known.apply(event) { return .success(known) }
        do {
            // Subscribing comes first, so that no change falls between the queries and the first event.
            _ = try await unlessRefused { try await link.send(.subscribe(events: RokuEvent.names)) }
            return .success(try await state())
        } catch {
            return .failure(Failure(error))
        }
    }
}
