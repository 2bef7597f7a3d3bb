import HearthBase
import HearthNet
import MediaModel
import SendspinKit
import SimulatorSupport
import Synchronization

/// A Sendspin speaker with a display and buttons. It keeps what it is sent in place of playing it, and must be on its
/// leader's clock.
package final class SimulatedSpeaker: Simulator, PairedLeaders {
    package struct Options: Sendable {
        package var name = "Speaker"
        package var formats = [SoundFormat.live]
        package var capacity = 4 << 20
        /// In milliseconds.
        package var leadTime = 0
        package var suite = NoiseSuite.chaChaPoly
        package var takesUnpaired = true

        package init() {}
    }

    private struct State {
        var connection: LeaderConnection?
        var recording: Recording
        var report = LeaderConnection.Report()
        var metadata: ServerState.Metadata?
        var controller: ServerState.Controller?
        var played: [String] = []
        var keys: [String: [UInt8]] = [:]
        var faults: [String] = []
        var calls = 0
    }

    package let mood = MoodSwitch()
    package let address: IPv4Address
    private let options: Options
    private let clock: any SoundClock
    private let port: SendspinPort
    private let identity: X25519Key
    private let tokenSecret = [UInt8].random(count: PresharedKey.size)
    private let state: Mutex<State>

    package init(_ options: Options, at address: IPv4Address, clock: any SoundClock = MonotonicClock()) throws {
        self.options = options
        self.address = address
        self.clock = clock
        port = try SendspinPort(address: address, preferring: 0)
        identity = try X25519Key()
        var state = State(recording: Recording(capacity: options.capacity))
        state.report.volume = 25
        state.report.leadTime = options.leadTime
        self.state = Mutex(state)
    }

    /// What `devices add` is given.
    package var location: String { "http://\(address):\(port.number)\(Sendspin.path)" }
    package var token: PairingToken { PairingToken(playerKey: identity.publicKey, secret: tokenSecret) }
    package var recording: Recording { state.withLock(\.recording) }
    package var metadata: ServerState.Metadata? { state.withLock(\.metadata) }
    package var controller: ServerState.Controller? { state.withLock(\.controller) }
    package var isConnected: Bool { state.withLock { $0.connection != nil } }
    /// How many of the times that it was dialled are over.
    package var calls: Int { state.withLock(\.calls) }
    /// The rules that a leader has broken. Each ended its connection.
    package var faults: [String] { state.withLock(\.faults) }

    /// Its state comes from the sound that it has, and its position from what it was told to show.
    package var facts: PlayerFacts {
        let now = clock.now
        return state.withLock { state in
            var facts = PlayerFacts()
            let progress = state.metadata?.progress
            let isMoving = progress?.playbackSpeed == 1000
            facts.state =
                switch (state.recording.format != nil, progress) {
                case (true, _): isMoving && !state.recording.packets.isEmpty ? .playing : .buffering
                case (false, .some) where !isMoving: .paused
                case (false, .some): .buffering
                case (false, nil): .stopped
                }
            facts.title = state.metadata?.title
            facts.artist = state.metadata?.artist
            let elapsed = isMoving ? now - (state.metadata?.timestamp ?? now) : 0
            facts.position = Double(progress?.trackProgress ?? 0) / 1000 + elapsed.asSeconds
            facts.length = progress.flatMap { $0.trackDuration > 0 ? Double($0.trackDuration) / 1000 : nil }
            facts.heard = state.recording.sample(at: now)
            facts.played = state.played
            facts.volume = state.report.volume
            facts.isMuted = state.report.isMuted
            return facts
        }
    }

    package func run() async throws { try await port.run(serve) }

    package func press(_ button: ClientCommand.Controller) async throws {
        try await state.withLock(\.connection)?.send(ClientCommand(button))
    }

    package func leave() async throws { try await state.withLock(\.connection)?.leave() }

    package func hangUp(_ reason: Goodbye.Reason) async { await state.withLock(\.connection)?.hangUp(reason) }

    package func key(of leaderID: String) -> [UInt8]? { state.withLock { $0.keys[leaderID] } }

    package func set(_ key: [UInt8]?, of leaderID: String) { state.withLock { $0.keys[leaderID] = key } }

    package func forgetLeaders() { state.withLock { $0.keys = [:] } }

    /// `location` gives its address.
    package func obey(_ verb: String, _ argument: String) throws -> JSON {
        guard verb == "location" else { throw Failure.unknownVerb(verb) }
        return .string(location)
    }

    @Sendable private func serve(_ socket: WebSocket) async throws {
        defer { state.withLock { $0.calls += 1 } }
        try await heedMood(on: socket)
        var hello = ClientHello(
            name: options.name, device: nil, formats: options.formats, capacity: options.capacity,
            takesUnpaired: options.takesUnpaired)
        hello.askForTitlesAndButtons()
        let follower = Follower(
            identity: identity, tokenSecret: tokenSecret, hello: hello, suite: options.suite, leaders: self,
            clock: clock)
        let connection = try await follower.greet(socket)
        _ = try await connection.firstActivity()
        await state.withLock { exchange(&$0.connection, with: connection) }?.hangUp(.anotherLeader)
        defer {
            state.withLock { state in
                guard state.connection === connection else { return }
                state.connection = nil
                state.metadata = nil
                if state.recording.format != nil { attempt("Ending") { try state.recording.take(.end, now: 0) } }
            }
        }
        try await race(
            {
                try await connection.run { order in
                    try await self.heedMood(on: socket)
                    if try self.obey(order) { try await connection.send(self.state.withLock(\.report)) }
                }
            },
            { [mood] in
                await mood.wait { !$0.obeys }
                try await self.heedMood(on: socket)
            })
    }

    /// Throws unless it is to carry on.
    private func heedMood(on socket: WebSocket) async throws {
        let longFrame: [UInt8] = [0x82, 127, 0, 0, 0, 0, 0, 15, 0, 0]
        if try await mood.allows(ramblingWith: longFrame, to: { try await socket.stream.write($0) }) { return }
        socket.stream.close()
        throw CancellationError()
    }

    /// Returns whether its leader must be told how it now stands.
    private func obey(_ order: LeaderConnection.Order) throws -> Bool {
        let now = clock.now
        return try state.withLock { state in
            switch order {
            case .activated(_, let isPlayer): return isPlayer
            case .volume(let level): state.report.volume = level
            case .mute(let isMuted): state.report.isMuted = isMuted
            case .outputDelay(let delay): state.report.outputDelay = delay
            case .clock:
                state.recording.forget(before: now - Microseconds(seconds: 30))
                return false
            case .stream(let event):
                do { try state.recording.take(event, now: now) } catch {
                    state.faults.append(Failure(error).message)
                    throw error
                }
                return false
            case .other(let message):
                if message.type == ServerState.type { Self.show(try message.payload(), in: &state) }
                return false
            }
            return true
        }
    }

    private static func show(_ told: ServerState, in state: inout State) {
        state.controller = told.controller ?? state.controller
        guard let metadata = told.metadata else { return }
        state.metadata = metadata
        if let title = metadata.title, metadata.progress?.playbackSpeed == 1000, state.played.last != title {
            state.played.append(title)
        }
    }
}
