import Synchronization

/// Runs jobs one at a time, or a fixed number at once, in the order in which they asked, even though they suspend.
package final class AsyncLock: Sendable {
    private let width: Int
    /// The first `width` are the jobs that are running.
    private let line = Mutex<[Promise<Void>]>([])

    package init(width: Int = 1) { self.width = width }

    /// A job that is cancelled while it waits never runs.
    package func withLock<Value>(
        isolation: isolated (any Actor)? = #isolation, _ job: () async throws -> Value
    ) async throws -> Value {
        let turn = Promise<Void>()
        let mustWait = line.withLock { line in
            line.append(turn)
            return line.count > width
        }
        defer {
            line.withLock { line in
                line.removeAll { $0 === turn }
                return line.prefix(width).last
            }?.succeed(())
        }
        if mustWait { try await turn.value }
        return try await job()
    }
}
