import HearthBase
import Synchronization

/// Keeps alive the work that the hub cannot do without. A service that fails is reported once, started again with
/// ever longer pauses, and shown by `doctor` until it has run steadily.
package final class Supervisor: Sendable {
    package typealias Service = @Sendable () async throws -> Void

    private static let firstPause = Duration.seconds(1)
    private static let longestPause = Duration.seconds(60)
    /// A service that has run for this long has recovered.
    private static let provenAfter = Duration.seconds(10)

    private let tasks: TaskPool
    private let sleep: @Sendable (Duration) async throws -> Void
    private let report: @Sendable (String) -> Void
    private let troubles = Mutex<[String: (failure: Failure, count: Int)]>([:])

    package init(
        tasks: TaskPool, clock: some Clock<Duration> = ContinuousClock(),
        report: @escaping @Sendable (String) -> Void = { Log.complain($0) }
    ) {
        self.tasks = tasks
        self.report = report
        sleep = { try await clock.sleep(for: $0) }
    }

    /// Runs a service until it returns or the hub ends.
    ///
    /// - Parameter name: What users are told has stopped, such as "The player".
    package func start(_ name: String, _ service: @escaping Service) {
        tasks.spawn { await self.keep(name, service) }
    }

    /// The same in the caller's task, until that is cancelled.
    package func keep(_ name: String, _ service: @escaping Service) async {
        defer { troubles.withLock { $0[name] = nil } }
        while !Task.isCancelled {
            do {
                return try await race(service, { try await self.awaitRecovery(of: name) })
            } catch {
                guard !Task.isCancelled else { return }
                let count = note(Failure(error), of: name)
                // Cancellation ends the loop.
                try? await sleep(min(Self.firstPause * (1 << min(count - 1, 6)), Self.longestPause))
            }
        }
    }

    /// One for each service that is in trouble.
    package var findings: [Finding] {
        troubles.withLock { $0 }.sorted { $0.key < $1.key }.map { name, trouble in
            let times = trouble.count == 1 ? "once" : "\(trouble.count) times"
            return Finding(
                "services", .problem,
                "\(name) has stopped \(times), and is being tried again. \(trouble.failure.message)",
                advice: trouble.failure.hint)
        }
    }

    /// Returns how many times in a row it has failed.
    private func note(_ failure: Failure, of name: String) -> Int {
        let count = troubles.withLock { troubles in
            let count = (troubles[name]?.count ?? 0) + 1
            troubles[name] = (failure, count)
            return count
        }
        if count == 1 { report("\(name) has stopped, and will be tried again. \(failure)") }
        return count
    }

    private func awaitRecovery(of name: String) async throws {
        if troubles.withLock({ $0[name] != nil }) {
            try await sleep(Self.provenAfter)
            troubles.withLock { $0[name] = nil }
            report("\(name) is running again.")
        }
        await untilCancelled()
    }
}
