import Synchronization

/// Runs jobs one at a time, in the order in which they asked, even though they suspend.
package final class AsyncLock: Sendable {
    /// The first is the job that is running.
    private let line = Mutex<[Promise<Void>]>([])

    package init() {}

    /// A job that is cancelled while it waits never runs.
    package func withLock<Value>(
        isolation: isolated (any Actor)? = #isolation, _ job: () async throws -> Value
    ) async throws -> Value {
        let turn = Promise<Void>()
        let mustWait = line.withLock { line in
            line.append(turn)
            return line.count > 1
        }
        defer {
            line.withLock { line in
                line.removeAll { $0 === turn }
                return line.first
            }?.succeed(())
        }
        if mustWait { try await turn.value }
        return try await job()
    }
}
