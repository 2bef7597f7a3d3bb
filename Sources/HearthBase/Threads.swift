import Dispatch

/// Runs blocking work on a thread of its own, since Swift's pool has only one thread for each core.
package func offload<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
    try await withCheckedThrowingContinuation { continuation in
        startThread(named: "offload") { continuation.resume(with: Result { try work() }) }
    }
}

/// Starts work that may block for as long as it likes. A private queue always gets a thread.
package func startThread(named name: String, _ work: @escaping @Sendable () -> Void) {
    DispatchQueue(label: "hearthcast.\(name)").async(execute: work)
}
