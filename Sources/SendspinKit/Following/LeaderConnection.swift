import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// A player's connection to one leader.
package final class LeaderConnection: Sendable {
    /// What the leader wants of the player. Of two leaders, the one that wants more is kept.
    package enum Activity: Comparable, Sendable { case idle, pairing, playback }

    package enum Order: Sendable {
        case activated(Activity, isPlayer: Bool)
        case stream(StreamEvent)
        case volume(Int)
        case mute(Bool)
        case outputDelay(milliseconds: Int)
        /// `caution` is how much earlier than usual sound should be asked for.
        case clock(ClockEstimate, caution: Microseconds)
        /// Titles and the like, for a player that has asked for them.
        case other(Message)
    }

    /// What a player tells its leader.
    package struct Report: Equatable, Sendable {
        package var volume = 100
        package var isMuted = false
        /// Both in milliseconds.
        package var outputDelay = 0
        package var leadTime = 0
        package var preferredFormat: SoundFormat?

        package init() {}
    }

    private struct State {
        var trust: PresharedKey.Category
        var activity: Activity?
        var isPlayer = false
        var sync = ClockSync()
        /// The question that has not been answered yet.
        var asked: Microseconds?
        var pairings = 0
        var offeredKey: [UInt8]?
    }

    package let leaderID: String
    package let leaderName: String
    private let channel: Channel
    private let follower: Follower
    private let state: Mutex<State>
    private let burstEnds = Broadcast<Void>()
    private let activations = Broadcast<Void>()

    init(_ channel: Channel, follower: Follower, leaderID: String, leaderName: String, trust: PresharedKey.Category) {
        self.channel = channel
        self.follower = follower
        self.leaderID = leaderID
        self.leaderName = leaderName
        state = Mutex(State(trust: trust))
    }

    package var isPaired: Bool { state.withLock(\.trust) == .paired }

    /// Waits for the leader to say what it wants. One that only looks hangs up instead.
    package func firstActivity() async throws -> Activity {
        try await withDeadline(Sendspin.greetingTime, waitingFor: "The leader") { [self] in
            while true {
                let message = try await channel.receiveMessage()
                if message.type == Handshake.type { try await changeKeys(message) }
                if message.type == Activation.type { return try await activate(message.payload()) }
            }
        }
    }

    /// Passes on the leader's orders, that first activity among them, until cancelled or until the connection ends.
    /// An error from `obey` ends it too.
    package func run(obey: @escaping @Sendable (Order) async throws -> Void) async throws {
        try await race(
            {
                try await self.announceActivity(to: obey)
                try await self.listen(obey: obey)
            }, keepTime, { try await self.channel.socket.keepAlive(patience: Sendspin.patience) })
    }

    package func send(_ report: Report) async throws {
        var player = ClientState.Player(volume: report.volume, muted: report.isMuted)
        player.outputDelayMs = report.outputDelay
        player.requiredLeadTimeMs = report.leadTime
        player.minBufferMs = report.leadTime
        player.supportedCommands = ["volume", "mute", "set_output_delay"]
        player.format = report.preferredFormat.map(WireFormat.init)
        try await channel.send(ClientState(available: true, player: player))
    }

    package func send(_ command: ClientCommand) async throws { try await channel.send(command) }

    /// Asks to be taken out of its group.
    package func leave() async throws { try await channel.send(Leave()) }

    package func hangUp(_ reason: Goodbye.Reason) async {
        await despiteCancellation(within: .seconds(2)) { [channel] in
            try await channel.send(Goodbye(reason: reason.rawValue))
            await channel.socket.close(lingering: true)
        }
        channel.socket.stream.close()
    }

    private func listen(obey: (Order) async throws -> Void) async throws {
        while true {
            switch try await channel.receive() {
            case (.sound(let packet), _):
                if state.withLock(\.isPlayer) { try await obey(.stream(.sound([packet]))) }
            case (.message(let message), let arrival): try await hear(message, at: arrival, obey: obey)
            }
        }
    }

    private func hear(_ message: Message, at arrival: Microseconds, obey: (Order) async throws -> Void) async throws {
        switch message.type {
        case ServerTime.type: if let order = try await note(message.payload(), at: arrival) { try await obey(order) }
        case Handshake.type: try await changeKeys(message)
        case Activation.type:
            _ = try await activate(message.payload())
            try await announceActivity(to: obey)
        case PairAcceptance.type:
            if let key = state.withLock({ $0.offeredKey.take() }) { try follower.leaders.set(key, of: leaderID) }
        case Unpair.type where isPaired:
            try follower.leaders.set(nil, of: leaderID)
            await hangUp(.unpaired)
        default:
            if state.withLock(\.isPlayer), let order = try Order(message, formats: follower.hello.player) {
                try await obey(order)
            }
        }
    }

    // MARK: Activities and pairing

    private func announceActivity(to obey: (Order) async throws -> Void) async throws {
        let (activity, isPlayer) = state.withLock { ($0.activity ?? .idle, $0.isPlayer) }
        try await obey(.activated(activity, isPlayer: isPlayer))
    }

    private func changeKeys(_ message: Message) async throws {
        let trust = try await follower.answer(
            message.payload(), from: leaderID, prologue: channel.hash ?? [], on: channel)
        state.withLock { state in
            state.trust = trust
            state.isPlayer = state.isPlayer && mayPlay(trust)
            state.pairings = 0
            state.offeredKey = nil
        }
    }

    private func mayPlay(_ trust: PresharedKey.Category) -> Bool {
        trust == .paired || follower.hello.unpairedAccess?.enabled == true
    }

    private func activate(_ activation: Activation) async throws -> Activity {
        channel.isQuiet = false
        let (trust, wasPlayer) = state.withLock { ($0.trust, $0.isPlayer) }
        let isPlayer = activation.activeRoles?.contains(Sendspin.playerRole) ?? wasPlayer
        let wantsPlayback = activation.activities.contains(Activation.playback)
        let wantsPairing = activation.activities.contains(Activation.pairing)
        if isPlayer || wantsPlayback, !mayPlay(trust) {
            await hangUp(.pairingRequired)
            throw Failure(.forbidden, "A leader that is not paired wanted to play.")
        }
        // Without the token, asking to pair must not take the player from its leader.
        let canPair = wantsPairing && trust == .token && activation.pairing?.method == Activation.byToken
        let activity: Activity = wantsPlayback ? .playback : canPair ? .pairing : .idle
        let key = [UInt8].random(count: PresharedKey.size)
        let pairings = state.withLock { state in
            state.activity = activity
            state.isPlayer = isPlayer
            state.pairings += wantsPairing ? 1 : 0
            state.offeredKey = canPair ? key : nil
            return state.pairings
        }
        if canPair {
            try await channel.send(PairInit(pairingIndex: pairings))
            try await channel.send(PairOffer(longTermPsk: key.base64URL))
        } else if wantsPairing {
            try await channel.send(PairAbort(reason: "method_not_supported"))
        }
        activations.send(())
        return activity
    }

    // MARK: The clock

    /// Begins each burst. The task that receives asks the rest of it, with no delay between an answer and a question.
    @Sendable private func keepTime() async throws {
        var bursts = 0
        var former: Activity?
        while true {
            let changes = activations.subscribe(keeping: 1)
            let (activity, isPlayer) = state.withLock { ($0.activity, $0.isPlayer) }
            if exchange(&former, with: activity) != activity { bursts = 0 }
            if isPlayer, activity != .pairing {
                let ends = burstEnds.subscribe(keeping: 1)
                try await ask()
                // An answer is lost only when the keys change.
                await ends.waitForNext(atMost: .seconds(5))
                bursts += 1
            }
            let pause = ClockSync.pause(afterBursts: isPlayer ? bursts : .max, isPlaying: activity == .playback)
            await changes.waitForNext(atMost: pause)
            try Task.checkCancellation()
        }
    }

    private func ask() async throws { try await channel.send([.message(question())]) }

    private func question() -> Message {
        let now = channel.clock.now
        state.withLock { $0.asked = now }
        return Message(type: ClientTime.type, payload: #"{"client_transmitted":\#(now)}"#)
    }

    private func note(_ answer: ServerTime, at arrival: Microseconds) async throws -> Order? {
        let received = try answer.serverReceived.checkedAsTime()
        let answered = try answer.serverTransmitted.checkedAsTime()
        let outcome: (isOver: Bool, sync: ClockSync)? = state.withLock { state in
            guard state.asked == answer.clientTransmitted, let asked = state.asked.take() else { return nil }
            return (state.sync.note(asked: asked, received: received, answered: answered, back: arrival), state.sync)
        }
        guard let (isOver, sync) = outcome else { return nil }
        guard isOver else {
            try await ask()
            return nil
        }
        burstEnds.send(())
        return sync.estimate.map { .clock($0, caution: sync.caution) }
    }
}
