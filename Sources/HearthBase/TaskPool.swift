import Synchronization

/// Work that outlives the request that began it, and still ends with the hub.
package final class TaskPool: Sendable {
    private let state = Mutex((tasks: [Int: Task<Void, Never>](), lastID: 0, isClosed: false))

    package init() {}

    /// Starts `work`, which the result can cancel early. An error from it is only logged.
    @discardableResult
    package func spawn(_ work: @escaping @Sendable () async throws -> Void) -> Task<Void, Never> {
        start(work) ?? Task {}
    }

    private func start(_ work: @escaping @Sendable () async throws -> Void) -> Task<Void, Never>? {
        state.withLock { state in
            guard !state.isClosed else { return nil }
            state.lastID += 1
            let task = Task { [id = state.lastID] in
                do { try await work() } catch {
                    if !Task.isCancelled { Log.detail("\(Failure(error))") }
                }
                _ = self.state.withLock { $0.tasks.removeValue(forKey: id) }
            }
            state.tasks[state.lastID] = task
            return task
        }
    }

    /// For work that would release something: `release` does that instead if the pool has been closed.
    package func spawn(orElse release: () -> Void, _ work: @escaping @Sendable () async throws -> Void) {
        if start(work) == nil { release() }
    }

    package func cancelAndWait() async {
        let tasks = state.withLock { state in
            state.isClosed = true
            return Array(state.tasks.values)
        }
        for task in tasks { task.cancel() }
        for task in tasks { await task.value }
    }
}
