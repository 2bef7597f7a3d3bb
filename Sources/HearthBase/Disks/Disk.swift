import Dispatch
import Glibc
import Synchronization

/// One mounted file system, with a few threads of its own for the calls that may hang on it.
///
/// While it is away, calls fail at once with an `unavailable` that names it. It is back as soon as it answers.
package final class Disk: Sendable {
    private struct Job {
        let id: Int
        let work: @Sendable () -> Void
    }

    private struct State {
        var health: DiskHealth
        var isAway = false
        var isWatched = false
        var backlog: [Job] = []
        /// How to tell each caller that the disk has gone away.
        var alarms: [Int: @Sendable (Failure) -> Void] = [:]
        var lastID = 0
    }

    /// Carries a result to a thread that blocks for it. The first counts.
    private final class Handover<Value: Sendable>: Sendable {
        private let result = Mutex<Result<Value, any Error>?>(nil)
        private let done = DispatchSemaphore(value: 0)

        func resolve(_ outcome: Result<Value, any Error>) {
            result.withLock { $0 = $0 ?? outcome }
            done.signal()
        }

        func wait() throws -> Value {
            done.wait()
            return try (result.withLock { $0 } ?? .failure(CancellationError())).get()
        }
    }

    private static let owner = DispatchSpecificKey<Disk>()

    package let mountPoint: String
    private let question: @Sendable () -> Void
    private let state: Mutex<State>

    /// - Parameter question: A call that a sound disk answers at once. Without one, it is asked for its free space,
    ///   which no network file system answers from memory.
    package init(
        mountPoint: String, patience: DiskHealth.Patience = .init(), question: (@Sendable () -> Void)? = nil
    ) {
        self.mountPoint = mountPoint
        self.question =
            question ?? {
                var figures = statvfs()
                statvfs(mountPoint, &figures)
            }
        state = Mutex(State(health: DiskHealth(patience: patience)))
    }

    /// The disk on one of whose threads the caller runs.
    package static var current: Disk? { DispatchQueue.getSpecific(key: owner) }

    package var isAway: Bool { state.withLock { $0.isAway } }

    package var absence: Failure {
        Failure(
            .unavailable, "The disk at \(mountPoint) does not answer.",
            hint: "Check its power and its connection. It is used again as soon as it answers.")
    }

    /// Runs file calls on one of the disk's threads. The caller leaves if it is cancelled or the disk goes away, and
    /// work that has not begun by then never does.
    ///
    /// - Parameter awaitingReturn: Whether to wait for a disk that is away, as a stream that is under way does.
    package func run<Value: Sendable>(
        awaitingReturn: Bool = false, _ work: @escaping @Sendable () throws -> Value
    ) async throws -> Value {
        try Task.checkCancellation()
        let outcome = Promise<Value>()
        let id = try enter(alarm: awaitingReturn ? nil : { @Sendable in outcome.fail($0) })
        defer { leave(id) }
        submit(Job(id: id) { outcome.resolve(Result { try work() }) })
        return try await outcome.value
    }

    /// The same for code that is on a thread already, such as a scan that comes to another disk. The system's own disk
    /// is called in place.
    package func runBlocking<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) throws -> Value {
        guard Self.current !== self, mountPoint != "/" else { return try work() }
        let outcome = Handover<Value>()
        let id = try enter { outcome.resolve(.failure($0)) }
        defer { leave(id) }
        submit(Job(id: id) { outcome.resolve(Result { try work() }) })
        return try outcome.wait()
    }

    /// Runs a call that nobody waits for, however long the disk is away.
    package func runLater(_ work: @escaping @Sendable () -> Void) { submit(Job(id: 0, work: work)) }

    /// Runs work that has a child process read the disk, and cancels it if the disk goes away.
    package func attend<Value: Sendable>(to work: @escaping @Sendable () async throws -> Value) async throws -> Value {
        let outcome = Promise<Value>()
        let id = try enter { outcome.fail($0) }
        defer { leave(id) }
        return try await withThrowingTaskGroup(of: Void.self) { group in
            group.addTask {
                do { outcome.succeed(try await work()) } catch { outcome.fail(error) }
            }
            defer { group.cancelAll() }
            return try await outcome.value
        }
    }

    /// Throws `absence` unless the disk answers now.
    package func check() async throws { try await run(question) }

    private func enter(alarm: (@Sendable (Failure) -> Void)?) throws(Failure) -> Int {
        let id: Int? = state.withLock { state in
            guard !state.isAway || alarm == nil else { return nil }
            let id = begin(in: &state)
            state.alarms[id] = alarm
            return id
        }
        guard let id else { throw absence }
        return id
    }

    private func begin(in state: inout State) -> Int {
        state.lastID += 1
        state.health.begin(state.lastID, at: .now)
        if !exchange(&state.isWatched, with: true) { watch(after: state.health.patience) }
        return state.lastID
    }

    private func leave(_ id: Int) {
        // The job is let go of outside the lock, since it may hold the last reference to a file of this disk.
        _ = state.withLock { state in
            state.alarms[id] = nil
            state.health.end(id)
            return state.backlog.firstIndex { $0.id == id }.map { state.backlog.remove(at: $0) }
        }
    }

    private func submit(_ job: Job) {
        state.withLock { $0.backlog.append(job) }
        guard let first = nextJob(releasingThread: false) else { return }
        let queue = DispatchQueue(label: "hearthcast.disk")
        queue.setSpecific(key: Self.owner, value: self)
        queue.async { [self] in
            perform(first)
            while let job = nextJob(releasingThread: true) { perform(job) }
        }
    }

    /// A call counts as pending until it returns, even if its caller has left.
    private func perform(_ job: Job) {
        let id = state.withLock { begin(in: &$0) }
        job.work()
        state.withLock { $0.health.end(id) }
    }

    private func nextJob(releasingThread: Bool) -> Job? {
        state.withLock { state in
            if releasingThread { state.health.releaseThread() }
            return !state.backlog.isEmpty && state.health.takeThread(at: .now) ? state.backlog.removeFirst() : nil
        }
    }

    private func watch(after patience: DiskHealth.Patience) {
        after(patience.suspicion / 2) { [self] in
            let (questions, goesOn) = state.withLock { state in
                state.isWatched = !state.health.isIdle
                return (state.health.startsQuestion(at: .now), state.isWatched)
            }
            if questions {
                startThread(named: "disk-question") { [self] in
                    question()
                    state.withLock { $0.health.noteAnswer(at: .now) }
                    judge()
                }
            }
            judge()
            if goesOn { watch(after: patience) }
        }
    }

    private func judge() {
        let (wasAway, isAway, alarms) = state.withLock { state in
            let wasAway = exchange(&state.isAway, with: state.health.isAway(at: .now))
            return (wasAway, state.isAway, state.isAway ? exchange(&state.alarms, with: [:]) : [:])
        }
        if wasAway != isAway { Log.complain(isAway ? absence.message : "The disk at \(mountPoint) answers again.") }
        for alarm in alarms.values { alarm(absence) }
    }
}
