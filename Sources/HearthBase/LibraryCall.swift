import Synchronization

/// Calls into a C library on a thread of its own, and gives up on a call that takes longer than `limit` or is no
/// longer wanted. Whatever the call was working on must then be made anew.
///
/// - Parameter library: Who is being waited for, as in "GStreamer".
package func callLibrary<Value: Sendable>(
    _ library: String, within limit: Duration = .seconds(30), _ work: @escaping @Sendable () throws -> Value
) async throws -> Value {
    try LibraryThreads.checkRoom(for: library)
    let outcome = Promise<Value>()
    LibraryThreads.start { outcome.resolve(Result { try work() }) }
    return try await withDeadline(limit, waitingFor: library) { try await outcome.value }
}

/// The threads that are inside C libraries. One that never comes out cannot be ended, so their number is bounded.
package enum LibraryThreads {
    private static let limit = 48
    private static let count = Atomic(0)

    /// Starts a call that nobody waits for, such as the freeing of a pipeline.
    package static func start(_ work: @escaping @Sendable () -> Void) {
        count.add(1, ordering: .relaxed)
        startThread(named: "library") {
            work()
            count.subtract(1, ordering: .relaxed)
        }
    }

    /// Call it before making anything that will need such a thread.
    package static func checkRoom(for library: String) throws(Failure) {
        guard count.load(ordering: .relaxed) >= limit else { return }
        throw Failure(
            .system, "\(library) is not called, since \(limit) earlier calls have not returned.",
            hint: "If this lasts, restart Hearthcast.")
    }
}
