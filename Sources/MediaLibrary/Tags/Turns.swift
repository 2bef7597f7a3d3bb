import HearthNet
import Synchronization

/// Lets a fixed number of jobs run at once. The others wait in the order in which they came.
final class Turns: Sendable {
    private let state: Mutex<(free: Int, waiting: [Promise<Void>])>

    init(count: Int) { state = Mutex((count, [])) }

    func take<Value>(_ job: () async throws -> Value) async throws -> Value {
        let ticket = Promise<Void>()
        let mustWait = state.withLock { state in
            let mustWait = state.free == 0
            if mustWait { state.waiting.append(ticket) } else { state.free -= 1 }
            return mustWait
        }
        defer { leave(ticket) }
        if mustWait { try await ticket.value }
        return try await job()
    }

    /// Gives up a place in the line, or passes the turn on.
    private func leave(_ ticket: Promise<Void>) {
        let next: Promise<Void>? = state.withLock { state in
            if let place = state.waiting.firstIndex(where: { $0 === ticket }) {
                state.waiting.remove(at: place)
                return nil
            }
            guard state.waiting.isEmpty else { return state.waiting.removeFirst() }
            state.free += 1
            return nil
        }
        next?.succeed(())
    }
}
