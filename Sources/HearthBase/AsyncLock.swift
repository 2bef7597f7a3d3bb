import Synchronization

/// Runs jobs one at a time, or a fixed number at once, in the order in which they asked, even though they suspend.
package final class AsyncLock: Sendable {
    private let width: Int
    private let patience: Duration?
    /// The first `width` are the jobs that are running.
    private let line = Mutex<[Promise<Void>]>([])

    /// - Parameter patience: For commands, which must not be carried out long after they were given: how long one
    ///   waits for its turn.
    package init(width: Int = 1, patience: Duration? = nil) {
        self.width = width
        self.patience = patience
    }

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
        if mustWait {
            if let patience { after(patience) { [weak turn] in turn?.fail(Self.busy) } }
            try await turn.value
            try Task.checkCancellation()
        }
        return try await job()
    }

    /// Fails the jobs that are waiting for their turn.
    package func dismissWaiting(with failure: Failure) {
        for turn in line.withLock({ Array($0.dropFirst(width)) }) { turn.fail(failure) }
    }

    private static let busy = Failure(
        .unavailable, "It is still busy with earlier commands, so this one was dropped.", hint: "Try again.")
}

/// An `AsyncLock` for each key that is in use.
package final class KeyedLock: Sendable {
    private let patience: Duration?
    private let locks = Mutex<[String: (lock: AsyncLock, users: Int)]>([:])

    package init(patience: Duration? = nil) { self.patience = patience }

    package func withLock<Value>(
        on key: String, isolation: isolated (any Actor)? = #isolation, _ job: () async throws -> Value
    ) async throws -> Value {
        let lock = locks.withLock { locks in
            let (lock, users) = locks[key] ?? (AsyncLock(patience: patience), 0)
            locks[key] = (lock, users + 1)
            return lock
        }
        defer { locks.withLock { $0[key] = $0[key].flatMap { $0.users > 1 ? ($0.lock, $0.users - 1) : nil } } }
        return try await lock.withLock(job)
    }
}
