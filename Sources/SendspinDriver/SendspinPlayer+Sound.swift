import HearthBase
import HubCore
import MediaModel
import SendspinKit
import Synchronization

extension SendspinPlayer: SyncedOutput {
    /// A browser's clock and its card's are known only to some milliseconds.
    var isExact: Bool { !record.isTransient }

    func hold(seizing: Bool, report: @escaping @Sendable (OutputTerms?) async -> Void) async throws {
        var call = try await connect { $0.activate(isPlayback: seizing) }
        do {
            try await waitUntilAvailable(on: call, seizing: seizing)
        } catch let failure as Failure where failure.kind == .conflict && seizing && !isConnected {
            // That call had been made only to ask, and was turned away as it began.
            call = try await connect { $0.activate(isPlayback: true) }
            try await waitUntilAvailable(on: call, seizing: true)
        }
        let connection = call.connection
        connection.activate(isPlayback: true)
        state.withLock { state in
            state.held = call
            state.refusal = nil
        }
        defer {
            state.withLock { if $0.held === call { $0.held = nil } }
            connection.send(.end)
            connection.activate(isPlayback: false)
        }
        try await race({ [call] in throw try await call.end.value }, { try await self.follow(connection, report) })
    }

    func send(_ event: StreamEvent) { state.withLock(\.held)?.connection.send(event) }

    func news() -> AsyncStream<OutputNews> { happenings.subscribe(keeping: 16) }

    private func waitUntilAvailable(on call: Call, seizing: Bool) async throws {
        if seizing { call.connection.activate(isPlayback: true) }
        let first = try await withDeadline(Sendspin.greetingTime, waitingFor: "It") {
            try await self.standing(on: call)
        }
        guard first.format != nil else {
            throw Failure(.unsupported, "It takes sound in no format that the hub makes.")
        }
        // Until its clock is good it says the same as when it is playing something else.
        try await race(
            { _ = try await self.standing(on: call) { $0.isAvailable == true } },
            {
                try await Task.sleep(for: .seconds(5))
                throw Self.busy
            })
    }

    private static let busy = Failure(.conflict, "It is playing something else.")

    private func follow(_ connection: PlayerConnection, _ report: (OutputTerms?) async -> Void) async throws {
        var told: OutputTerms?
        for await _ in changes.subscribe(keeping: 1, startingWith: ()) {
            let standing = connection.standing
            guard standing.isAvailable == true, let format = standing.format else { throw Self.busy }
            let terms = OutputTerms(format: format, leadTime: standing.leadTime, latency: standing.outputDelay)
            if exchange(&told, with: terms) != terms { await report(terms) }
        }
    }
}
