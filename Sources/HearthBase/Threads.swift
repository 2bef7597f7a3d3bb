import Dispatch

/// Runs blocking work on a thread of its own, since Swift's pool has only one thread for each core. It is for work that
/// always ends: files go through `Disk`, and calls that may never return through `callLibrary`.
package func offload<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
    try await withCheckedThrowingContinuation { continuation in
        startThread(named: "offload") { continuation.resume(with: Result { try work() }) }
    }
}

/// Starts work that may block for as long as it likes. A private queue always gets a thread.
package func startThread(named name: String, _ work: @escaping @Sendable () -> Void) {
    DispatchQueue(label: "hearthcast.\(name)").async(execute: work)
}

private let timers = DispatchQueue(label: "hearthcast.timers")

/// Runs a short job later, however busy Swift's pool is.
package func after(_ delay: Duration, _ job: @escaping @Sendable () -> Void) {
    timers.asyncAfter(deadline: .now() + .milliseconds(delay.inMilliseconds), execute: job)
}

private let largeWork = AsyncLock()

/// Runs work whose time and memory grow with `size`, such as parsing. Large work takes turns on one thread, so it
/// leaves Swift's pool to everyone else, and only one large tree is being built at a time.
///
/// - Parameter small: The size up to which it takes a few milliseconds at worst, and is done in place.
package func computing<Value: Sendable>(
    size: Int, small: Int = 16 << 10, _ work: @escaping @Sendable () throws -> Value
) async throws -> Value {
    size <= small ? try work() : try await largeWork.withLock { try await offload(work) }
}
