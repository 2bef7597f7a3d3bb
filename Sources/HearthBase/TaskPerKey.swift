/// Keeps one `job` running for each of the `keys`, which are read again at each of the `changes`. The job of a key
/// that has left is cancelled, and has ended before any other starts. All have ended when this returns.
package func runTaskPerKey<Key: Hashable & Sendable>(
    changes: AsyncStream<Void>, keys: () throws -> Set<Key>, job: @escaping @Sendable (Key) async -> Void
) async throws {
    var tasks: [Key: Task<Void, Never>] = [:]
    func endAll(but kept: Set<Key>) async {
        let leaving = Set(tasks.keys).subtracting(kept).compactMap { tasks.removeValue(forKey: $0) }
        for task in leaving { task.cancel() }
        for task in leaving { await task.value }
    }
    var failure: (any Error)?
    do {
        for await _ in changes {
            let wanted = try keys()
            await endAll(but: wanted)
            for key in wanted where tasks[key] == nil { tasks[key] = Task { await job(key) } }
        }
    } catch {
        failure = error
    }
    await endAll(but: [])
    if let failure { throw failure }
}
