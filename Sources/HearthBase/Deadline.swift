/// Runs `work`, cancelling it and throwing a timeout if it takes too long.
///
/// - Parameter subject: Who is being waited for, as in "The TV".
package func withDeadline<Value: Sendable>(
    _ limit: Duration, waitingFor subject: @autoclosure () -> String,
    clock: some Clock<Duration> = ContinuousClock(),
    _ work: @escaping @Sendable () async throws -> Value
) async throws -> Value {
    try await withThrowingTaskGroup(of: Value?.self) { group in
        group.addTask { try await work() }
        group.addTask {
            try await clock.sleep(for: limit)
            return nil
        }
        defer { group.cancelAll() }
        guard let value = try await group.next() ?? nil else {
            throw Failure(.timeout, "\(subject()) did not answer within \(limit.inWords).")
        }
        return value
    }
}

/// Runs jobs side by side until one of them ends, then cancels the others and waits for them.
package func race(_ jobs: @Sendable () async throws -> Void...) async throws {
    try await withThrowingTaskGroup(of: Void.self) { group in
        for job in jobs { group.addTask(operation: job) }
        defer { group.cancelAll() }
        try await group.next()
    }
}

/// Returns when the task is cancelled.
package func untilCancelled() async {
    // Cancellation is the only way out.
    _ = try? await Promise<Void>().value
}

extension Duration {
    package var inSeconds: Double { Double(components.seconds) + Double(components.attoseconds) / 1e18 }
    package var inMilliseconds: Int { Int(clamping: inSeconds * 1000) }

    fileprivate var inWords: String {
        inMilliseconds.isMultiple(of: 1000) ? "\(inMilliseconds / 1000) s" : "\(inMilliseconds) ms"
    }
}

extension Int {
    /// The nearest integer. Unlike `Int(_:)`, it does not trap on a huge number or NaN from outside.
    package init(clamping value: Double) {
        self = Int(exactly: value.rounded()) ?? (value.isNaN ? 0 : value > 0 ? .max : .min)
    }
}
