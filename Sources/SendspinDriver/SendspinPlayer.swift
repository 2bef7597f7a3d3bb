import HearthBase
import HearthNet
import HubCore
import MediaModel
import SendspinKit
import Synchronization

/// One Sendspin player, across all its connections. It is dialled when it is first needed.
///
/// `SendspinPlayer+Sound.swift` plays to it, and `SendspinPlayer+Controls.swift` has its volume, display and buttons.
final class SendspinPlayer: Sendable {
    /// One connection, and why it ended.
    final class Call: Sendable {
        let connection: PlayerConnection
        let end = Promise<Failure>()

        init(_ connection: PlayerConnection) { self.connection = connection }
    }

    struct State {
        var record: FacetRecord
        var call: Call?
        /// The call on which a group is playing.
        var held: Call?
        var display: GroupDisplay?
        /// Why it was last not to be had, and when.
        var refusal: (failure: Failure, at: ContinuousClock.Instant)?
    }

    /// Below any facet that can play by itself.
    static let rank = -10
    /// Begins the facet id of a player that speaks clear text.
    static let clearPrefix = "sendspin-clear:"

    let core: Core
    let state: Mutex<State>
    /// Ticks when a call begins or ends, and when the player has told something of itself.
    let changes = Broadcast<Void>()
    let happenings = Broadcast<OutputNews>()
    private let dialler: Dialler
    private let dialling = AsyncLock()

    init(_ record: FacetRecord, dialler: Dialler, core: Core) {
        state = Mutex(State(record: record))
        self.dialler = dialler
        self.core = core
    }

    static func facetID(ofKey id: String) -> String { "sendspin:" + id }

    static func facetID(of connection: PlayerConnection) -> String {
        connection.dialect == .clearText ? clearPrefix + connection.playerID : facetID(ofKey: connection.playerID)
    }

    var record: FacetRecord { state.withLock(\.record) }
    var isConnected: Bool { state.withLock { $0.call != nil } }

    func update(_ record: FacetRecord) { state.withLock { $0.record = record } }

    /// Serves a connection that the player has made, until that ends.
    func serve(_ connection: PlayerConnection, onceConnected: () throws -> Void) async throws {
        let call = await begin(connection)
        connection.activate(isPlayback: false)
        do { try onceConnected() } catch {
            finish(call, because: Failure(error))
            throw error
        }
        await run(call)
    }

    /// The call that is open, or a new one.
    ///
    /// - Parameter first: What is said first on a new one, which decides whether it is taken from another leader.
    func connect(saying first: (PlayerConnection) -> Void = { $0.activate(isPlayback: false) }) async throws -> Call {
        try await dialling.withLock {
            if let call = state.withLock(\.call) { return call }
            guard let location = WebAddress(record.location) else {
                throw Failure(.unreachable, "It is not connected to the hub.")
            }
            let connection = try await dialler.dial(location)
            guard Self.facetID(of: connection) == record.id else {
                await connection.close()
                throw Failure(.unreachable, "Another player answers at its address.")
            }
            let call = await begin(connection)
            first(connection)
            core.tasks.spawn { await self.run(call) }
            return call
        }
    }

    /// Waits until the player has told how it stands, and it is as `condition` wants.
    func standing(on call: Call, where condition: @escaping @Sendable (PlayerStanding) -> Bool = { _ in true })
        async throws -> PlayerStanding
    {
        let connection = call.connection
        guard !connection.needsPairing else {
            throw Self.refusal(for: connection.trust == .lost ? .unpaired : .pairingRequired)
        }
        try await race(
            { throw try await call.end.value },
            { [changes] in
                for await _ in changes.subscribe(keeping: 1, startingWith: ())
                where connection.standing.isAvailable != nil && condition(connection.standing) { return }
            })
        try Task.checkCancellation()
        return connection.standing
    }

    func pair(with token: PairingToken) async throws {
        // Its first word is the change of keys, so that it is not turned away as a second idle leader.
        let call = try await connect { _ in }
        let connection = call.connection
        // The stream ends with its roles, and its group will dial again.
        let wasHeld = state.withLock { $0.held.take() } != nil
        do {
            try await connection.pair(with: token) { [credentials = core.devices.credentials, id = record.id] key in
                try credentials.set(key.base64, of: id)
            }
        } catch {
            // The connection has been closed, and another try must not be given it.
            finish(call, because: Failure(.disconnected, "Pairing with it failed."))
            await connection.close()
            throw error
        }
        // It has the key only once it has answered under it.
        _ = try await withDeadline(Sendspin.greetingTime, waitingFor: "It") { try await self.standing(on: call) }
        state.withLock { $0.refusal = nil }
        if wasHeld { await connection.close() }
        showLatest()
    }

    func finding(about name: String) -> Finding? {
        let (connection, refusal) = state.withLock { ($0.call?.connection, $0.refusal?.failure) }
        if let refusal, refusal.kind == .forbidden {
            return Finding("sendspin", .problem, "\(name): \(refusal.message)", advice: refusal.hint)
        }
        guard connection?.dialect == .clearText, !record.isTransient else { return nil }
        return Finding("sendspin", .note, "\(name) speaks an older Sendspin, which is not encrypted.")
    }

    private func begin(_ connection: PlayerConnection) async -> Call {
        let call = Call(connection)
        await state.withLock { exchange(&$0.call, with: call) }?.connection.close()
        return call
    }

    private func run(_ call: Call) async {
        showLatest()
        do {
            try await call.connection.run { self.hear($0) }
        } catch let parting as PlayerConnection.Parting {
            finish(call, because: Self.refusal(for: parting.reason))
        } catch {
            finish(call, because: Failure(error))
        }
    }

    private func finish(_ call: Call, because failure: Failure) {
        Log.detail("\(record.name) is no longer connected: \(failure)")
        state.withLock { state in
            guard state.call === call else { return }
            state.call = nil
            if !failure.isAboutConnection { state.refusal = (failure, .now) }
        }
        call.end.succeed(failure)
        changes.send(())
    }

    private static func refusal(for reason: Goodbye.Reason?) -> Failure {
        let pairing = "Give the hub its token with `hearthcast devices pair TOKEN`."
        return switch reason {
        case .anotherLeader, .concurrentAttempt: Failure(.conflict, "It is following another leader.")
        case .userRequest: Failure(.conflict, "Its owner has disconnected it.")
        case .pairingRequired, .unauthorized:
            Failure(.forbidden, "It plays only for a leader that is paired with it.", hint: pairing)
        case .unpaired: Failure(.forbidden, "It has forgotten that it was paired with the hub.", hint: pairing)
        case .shutdown, .restart, nil: Failure(.disconnected, "It has been switched off.")
        }
    }
}
