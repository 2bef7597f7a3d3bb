import HearthBase
import HearthNet
import Synchronization

/// The way to one receiver or group, across all its connections. It connects when it is needed.
///
/// `CastSender+Commands.swift` has what it can be told.
package final class CastSender: Sendable {
    private struct State {
        var endpoint: Endpoint
        var connection: CastConnection?
        var opening: Promise<CastConnection>?
        var lastUse = ContinuousClock.now
    }

    /// A connection that nobody follows is closed after this long without use.
    private static let idleTime = Duration.seconds(60)
    private static let firstPause = Duration.milliseconds(250)
    private static let longestPause = Duration.seconds(10)

    private let state: Mutex<State>
    private let tasks: TaskPool
    private let lookAgain: @Sendable () -> Void
    /// Ticks when the receiver has told something unasked, and when a connection has ended.
    private let news = Broadcast<Void>()

    /// - Parameter lookAgain: Called when it is not where it was, so that someone may `move` it.
    package init(at endpoint: Endpoint, tasks: TaskPool, lookAgain: @escaping @Sendable () -> Void = {}) {
        state = Mutex(State(endpoint: endpoint))
        self.tasks = tasks
        self.lookAgain = lookAgain
    }

    /// Throws unless something speaks Cast at an endpoint.
    package static func check(_ endpoint: Endpoint) async throws {
        let connection = try await CastConnection.open(to: endpoint)
        async let _ = connection.run {}
        try await connection.ask(CastMessage.platform, .receiver, ["type": "GET_STATUS"]) { _, isReply, _ in isReply }
    }

    package var isFollowed: Bool { news.hasSubscribers && openConnection != nil }

    package func isConnected(to endpoint: Endpoint) -> Bool { openConnection?.remote == endpoint }

    /// For a device with a new address, or a group with a new leader.
    package func move(to endpoint: Endpoint) {
        let former = state.withLock { state in
            exchange(&state.endpoint, with: endpoint) == endpoint ? nil : state.connection
        }
        former?.close(because: Failure(.disconnected, "It has moved."))
    }

    /// Stays connected until cancelled, and calls `changed` whenever the receiver's state may have.
    package func follow(changed: @Sendable () -> Void) async {
        var pause = Duration.zero
        var connectedAt = ContinuousClock.now
        for await _ in news.subscribe(keeping: 1, startingWith: ()) {
            // Only one that fails again and again is called less often.
            if connectedAt + Self.longestPause < .now { pause = .zero }
            while openConnection == nil, await nap(for: pause) {
                pause = min(max(pause * 2, Self.firstPause), Self.longestPause)
                await attempt("Connecting to a Cast device", connection)
                connectedAt = .now
            }
            changed()
        }
    }

    /// The connection that is open, or a new one. All who ask meanwhile share one attempt.
    func connection() async throws -> CastConnection {
        state.withLock { $0.lastUse = .now }
        if let openConnection { return openConnection }
        let fresh = Promise<CastConnection>()
        let opening = state.withLock { state in
            state.opening = state.opening ?? fresh
            return state.opening ?? fresh
        }
        if opening === fresh {
            tasks.spawn(orElse: { fresh.fail(CancellationError()) }, { await self.serve(announcingTo: fresh) })
        }
        return try await opening.value
    }

    private var openConnection: CastConnection? { state.withLock(\.connection).flatMap { $0.isOpen ? $0 : nil } }

    private func serve(announcingTo opening: Promise<CastConnection>) async {
        let connection: CastConnection
        do {
            connection = try await CastConnection.open(to: state.withLock(\.endpoint))
        } catch {
            state.withLock { $0.opening = nil }
            opening.fail(error)
            if !Task.isCancelled { lookAgain() }
            return
        }
        let hasMoved = state.withLock { state in
            state.connection = connection
            state.opening = nil
            return state.endpoint != connection.remote
        }
        if hasMoved { connection.close(because: Failure(.disconnected, "It has moved.")) }
        opening.succeed(connection)
        // Only cancellation throws, and the connection closes with it.
        try? await race({ await connection.run { self.news.send(()) } }, untilIdle)
        news.send(())
    }

    @Sendable private func untilIdle() async throws {
        while news.hasSubscribers || state.withLock({ $0.lastUse + Self.idleTime > .now }) {
            try await Task.sleep(for: Self.idleTime)
        }
    }
}
