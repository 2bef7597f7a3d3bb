/// Runs the last steps of a task that may have been cancelled, such as telling a player to stop. A failure is only
/// logged, since the caller is on its way out.
package func despiteCancellation(within limit: Duration, _ work: @escaping @Sendable () async throws -> Void) async {
    let task = Task { try await withDeadline(limit, waitingFor: "It", work) }
    if case .failure(let error) = await task.result { Log.detail("While ending: \(Failure(error))") }
}

/// The result of work that the caller can do without, or nil after logging why `what` failed.
@discardableResult
package func attempt<Value>(
    _ what: @autoclosure () -> String, isolation: isolated (any Actor)? = #isolation,
    _ work: () async throws -> Value?
) async -> Value? {
    do {
        return try await work()
    } catch {
        if !Task.isCancelled { Log.detail("\(what()) failed: \(Failure(error))") }
        return nil
    }
}

/// The same for work that does not suspend.
@discardableResult
package func attempt<Value>(_ what: @autoclosure () -> String, _ work: () throws -> Value?) -> Value? {
    do {
        return try work()
    } catch {
        Log.detail("\(what()) failed: \(Failure(error))")
        return nil
    }
}
