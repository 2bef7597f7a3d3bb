import Synchronization

/// A result that arrives once, from any thread, for any number of waiters, each of which can be cancelled.
package final class Promise<Value: Sendable>: Sendable {
    private struct State {
        var result: Result<Value, any Error>?
        var waiters: [Int: CheckedContinuation<Value, any Error>] = [:]
        var lastTicket = 0
    }
    private let state = Mutex(State())

    package init() {}

    /// Settles the promise. Only the first call counts.
    package func resolve(_ result: Result<Value, any Error>) {
        let waiters = state.withLock { state in
            state.result = state.result ?? result
            return exchange(&state.waiters, with: [:])
        }
        for waiter in waiters.values { waiter.resume(with: result) }
    }

    package func succeed(_ value: Value) { resolve(.success(value)) }
    package func fail(_ error: any Error) { resolve(.failure(error)) }

    package var value: Value {
        get async throws {
            let ticket = state.withLock { state in
                state.lastTicket += 1
                return state.lastTicket
            }
            return try await withTaskCancellationHandler {
                try await withCheckedThrowingContinuation { waiter in
                    let ready: Result<Value, any Error>? = state.withLock { state in
                        if let result = state.result { return result }
                        if Task.isCancelled { return .failure(CancellationError()) }
                        state.waiters[ticket] = waiter
                        return nil
                    }
                    if let ready { waiter.resume(with: ready) }
                }
            } onCancel: {
                state.withLock { $0.waiters.removeValue(forKey: ticket) }?.resume(throwing: CancellationError())
            }
        }
    }
}
