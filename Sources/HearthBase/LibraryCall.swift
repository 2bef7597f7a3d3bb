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
    LibraryThreads.start(in: library) { outcome.resolve(Result { try work() }) }
    return try await withDeadline(limit, waitingFor: library) { try await outcome.value }
}

/// The threads that are inside C libraries. One that never comes out cannot be ended, so each library's number is bounded.
package enum LibraryThreads {
    private static let limit = 48
    private static let counts = Mutex<[String: Int]>([:])

    /// Starts a call that nobody waits for, such as the freeing of a pipeline.
    package static func start(in library: String, _ work: @escaping @Sendable () -> Void) {
        counts.withLock { $0[library, default: 0] += 1 }
        startThread(named: "library") {
            work()
            counts.withLock { $0[library, default: 0] -= 1 }
        }
    }

    /// Call it before making anything that will need such a thread.
    package static func checkRoom(for library: String) throws(Failure) {
        guard counts.withLock({ $0[library, default: 0] }) >= limit else { return }
        throw Failure(
            .system, "\(library) is not called, since \(limit) earlier calls have not returned.",
            hint: "If this lasts, restart Hearthcast.")
    }
}
