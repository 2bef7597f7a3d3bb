import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// A leader's connection to one player. `PlayerConnection+Pairing.swift` pairs over it.
package final class PlayerConnection: Sendable {
    package enum Trust: Sendable {
        case none, paired
        /// The hub is paired with it, and it has forgotten that.
        case lost
    }

    package enum News: Sendable {
        case standingChanged
        case left
        case command(ClientCommand.Controller)
    }

    /// It has said why it is hanging up.
    package struct Parting: Error {
        package let reason: Goodbye.Reason?
    }

    struct Noise {
        let suite: NoiseSuite
        let playerKey: [UInt8]
    }

    struct State {
        var trust: Trust
        var standing: PlayerStanding
        var outbox: Outbox
        /// Nil until the first activation.
        var isPlayback: Bool?
        var isStreaming = false
        var keyChange: (handshake: NoiseHandshake, key: PresharedKey)?
        /// Gets the messages that belong to pairing, while that goes on.
        var pairing: AsyncStream<Message>.Continuation?
    }

    package let playerID: String
    package let hello: ClientHello
    let leader: Leader
    let channel: Channel
    let noise: Noise?
    let state: Mutex<State>
    private let wakes = Broadcast<Void>()

    init(_ channel: Channel, leader: Leader, playerID: String, hello: ClientHello, noise: Noise?, trust: Trust) {
        self.channel = channel
        self.leader = leader
        self.playerID = playerID
        self.hello = hello
        self.noise = noise
        let outbox = Outbox(capacity: max(0, hello.player?.bufferCapacity ?? 0))
        state = Mutex(State(trust: trust, standing: PlayerStanding(hello), outbox: outbox))
    }

    package var dialect: Dialect { channel.dialect }
    package var trust: Trust { state.withLock(\.trust) }
    package var standing: PlayerStanding { state.withLock(\.standing) }
    package var isPlayer: Bool { hello.supportedRoles.contains(Sendspin.playerRole) && hello.player != nil }

    /// Whether it must be paired with before it plays.
    package var needsPairing: Bool {
        trust == .lost || trust == .none && noise != nil && hello.unpairedAccess?.enabled != true
    }

    private var roles: [String] {
        [Sendspin.playerRole, Sendspin.metadataRole, Sendspin.controllerRole].filter(hello.supportedRoles.contains)
    }

    /// Gives it its roles, unless it needs pairing.
    ///
    /// - Parameter isPlayback: True takes it from any other leader, and has it get ready to play.
    package func activate(isPlayback: Bool) {
        let former = state.withLock { exchange(&$0.isPlayback, with: isPlayback) }
        guard former != isPlayback else { return }
        if noise != nil {
            let activities = isPlayback && !needsPairing ? [Activation.playback] : []
            post(Activation(activities: activities, activeRoles: needsPairing ? [] : roles))
        } else if former == nil {
            post(clearHello(isPlayback: isPlayback, roles: roles))
        }
    }

    package func send(_ event: StreamEvent) {
        let now = channel.clock.now
        let stamp = dialect == .clearText ? nil : now
        switch event {
        case .start(let format, let header):
            var wire = WireFormat(format)
            wire.codecHeader = header.isEmpty ? nil : header.base64
            post(StreamStart(serverTransmitted: stamp, player: wire))
            state.withLock { $0.isStreaming = true }
        case .sound(let packets):
            state.withLock { if $0.isStreaming { $0.outbox.add(packets, now: now) } }
            wakes.send(())
        case .clear, .end:
            let wasStreaming = state.withLock { state in
                state.outbox.dropSound()
                return exchange(&state.isStreaming, with: state.isStreaming && event == .clear)
            }
            guard wasStreaming else { return }
            if event == .clear { post(StreamClear(serverTransmitted: stamp)) } else { post(StreamEnd()) }
        }
    }

    package func setVolume(_ level: Int) { post(ServerCommand(player: .init(command: "volume", volume: level))) }

    package func setMuted(_ isMuted: Bool) { post(ServerCommand(player: .init(command: "mute", mute: isMuted))) }

    package func show(_ group: GroupUpdate) { if !needsPairing { post(group) } }

    package func show(_ playing: ServerState) {
        var shown = playing
        if !roles.contains(Sendspin.metadataRole) { shown.metadata = nil }
        if !roles.contains(Sendspin.controllerRole) { shown.controller = nil }
        // The older players refuse a whole message that names a command they do not know.
        if dialect != .current {
            shown.controller?.supportedCommands.removeAll { $0 == ClientCommand.Name.seek.rawValue }
            shown.controller?.seekMaxMs = nil
        }
        if !needsPairing, shown.metadata != nil || shown.controller != nil { post(shown) }
    }

    /// Serves it until cancelled or until the connection ends, which throws: a `Parting` if the player said goodbye.
    package func run(telling news: @escaping @Sendable (News) -> Void) async throws {
        do {
            try await race(
                { try await self.listen(telling: news) }, deliver,
                { try await self.channel.socket.keepAlive(patience: Sendspin.patience) })
            try Task.checkCancellation()
        } catch {
            state.withLock { $0.pairing.take() }?.finish()
            // It would otherwise play on through what it holds.
            let mustEnd = Task.isCancelled && state.withLock(\.isStreaming)
            await despiteCancellation(within: .seconds(1)) { [channel] in
                if mustEnd { try await channel.send(StreamEnd()) }
                await channel.socket.close()
            }
            channel.socket.stream.close()
            throw error
        }
    }

    package func close() async { await channel.socket.close() }

    /// Ends a connection that was made only to see who is there. A player in clear text talks to nobody else until its
    /// hello is answered.
    package func letGo() async {
        if noise == nil {
            await attempt("Answering a hello") { try await channel.send(clearHello(isPlayback: false, roles: [])) }
        }
        await channel.socket.close(lingering: noise == nil)
    }

    private func clearHello(isPlayback: Bool, roles: [String]) -> ServerHello {
        ServerHello(
            name: leader.name, serverId: leader.identity.publicKey.base64URL, version: Sendspin.version,
            activeRoles: roles, connectionReason: isPlayback ? "playback" : "discovery")
    }

    private func post(_ payload: some Payload) {
        guard let message = attempt("Writing a message", { try Message(payload) }) else { return }
        state.withLock { $0.outbox.add(message) }
        wakes.send(())
    }

    @Sendable private func deliver() async throws {
        while true {
            let wake = wakes.subscribe(keeping: 1)
            let clock = channel.clock
            let (frames, due) = try state.withLock { state in
                guard !state.outbox.isOverflowing else { throw Failure(.timeout, "It has stopped reading.") }
                return (state.outbox.take(now: clock.now), state.outbox.due)
            }
            guard frames.isEmpty else {
                try await channel.send(frames)
                continue
            }
            try await race(
                { for await _ in wake { return } },
                { if let due { try await clock.sleep(until: due) } else { await untilCancelled() } })
            try Task.checkCancellation()
        }
    }

    private func listen(telling news: (News) -> Void) async throws {
        while true {
            guard case (.message(let message), let arrival) = try await channel.receive() else {
                throw Failure.malformed("sound to its leader")
            }
            switch message.type {
            case ClientTime.type: try await answer(message.payload(), receivedAt: arrival)
            case ClientState.type, FormatRequest.type:
                try state.withLock { try $0.standing.note(message) }
                news(.standingChanged)
            case Leave.type: news(.left)
            case ClientCommand.type:
                let command = try message.payload(as: ClientCommand.self).controller
                if let command, !needsPairing, roles.contains(Sendspin.controllerRole) { news(.command(command)) }
            case Goodbye.type:
                throw Parting(reason: Goodbye.Reason(rawValue: try message.payload(as: Goodbye.self).reason))
            case Handshake.type: try finishKeyChange(message)
            default: state.withLock(\.pairing)?.yield(message)
            }
        }
    }

    private func answer(_ question: ClientTime, receivedAt arrival: Microseconds) async throws {
        let known = #""client_transmitted":\#(question.clientTransmitted),"server_received":\#(arrival)"#
        try await channel.send([
            .message(
                Message(type: ServerTime.type, payload: #"{\#(known),"server_transmitted":\#(channel.clock.now)}"#))
        ])
    }
}
