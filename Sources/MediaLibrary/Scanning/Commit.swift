import Dispatch
import HearthBase
import Synchronization

/// One transaction of a scan, which writes changes as they come and is closed later.
///
/// Closing rewrites most pages of the indexes, so it is done seldom. Writing meanwhile leaves little to do at the end.
final class Commit: Sendable {
    /// After this many changes, albums are brought up to date if the writer has nothing else to do.
    private static let settledAtOnce = 1_024

    /// Nil marks the end.
    private let waiting = Mutex<[IndexChanges?]>([])
    private let arrivals = DispatchSemaphore(value: 0)

    /// How many changes have yet to be written.
    var backlog: Int { waiting.withLock { $0.reduce(0) { $0 + ($1?.count ?? 0) } } }

    func add(_ changes: IndexChanges) { send(changes) }

    func close() { send(nil) }

    /// Returns once it is closed, with the ids of the collections that were touched. Cancelling closes it.
    func write(to index: Index) async throws -> Set<Int> {
        try await withTaskCancellationHandler {
            try await offload { [self] in
                try index.update { writer in
                    var unsettled = 0
                    while let changes = next() {
                        try writer.apply(changes)
                        unsettled += changes.count
                        guard unsettled >= Self.settledAtOnce, waiting.withLock({ $0.isEmpty }) else { continue }
                        try writer.settleAlbums()
                        unsettled = 0
                    }
                }
            }
        } onCancel: {
            close()
        }
    }

    private func send(_ changes: IndexChanges?) {
        waiting.withLock { $0.append(changes) }
        arrivals.signal()
    }

    private func next() -> IndexChanges? {
        arrivals.wait()
        return waiting.withLock { $0.removeFirst() }
    }
}
