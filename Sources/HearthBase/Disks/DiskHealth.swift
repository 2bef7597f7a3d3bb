/// Judges from the timing of calls whether a disk has stopped answering. It is handed the time.
///
/// A slow call alone proves nothing, since a folder may be huge. So the disk is then asked a question that costs it
/// nothing, and is away while that goes unanswered, or while all its threads are stuck.
package struct DiskHealth: Sendable {
    package struct Patience: Sendable {
        /// How long a call may take before the disk is questioned, and how often it is questioned after that.
        package var suspicion = Duration.seconds(1)
        package var question = Duration.seconds(4)
        /// A sleeping disk may take this long to spin up.
        package var stall = Duration.seconds(20)

        package init() {}
    }

    static let threadLimit = 8

    let patience: Patience
    private(set) var busyThreads = 0
    /// When each call, and each child process that reads the disk, began.
    private var pending: [Int: ContinuousClock.Instant] = [:]
    private var lastProgress: ContinuousClock.Instant?
    private var questionedAt: ContinuousClock.Instant?
    private var answeredAt: ContinuousClock.Instant?

    init(patience: Patience) { self.patience = patience }

    var isIdle: Bool { pending.isEmpty && questionedAt == nil }

    mutating func begin(_ call: Int, at now: ContinuousClock.Instant) { pending[call] = now }
    mutating func end(_ call: Int) { pending[call] = nil }

    /// False if all threads are busy.
    mutating func takeThread(at now: ContinuousClock.Instant) -> Bool {
        guard busyThreads < Self.threadLimit else { return false }
        busyThreads += 1
        lastProgress = now
        return true
    }

    mutating func releaseThread() { busyThreads -= 1 }

    /// Whether the disk is to be questioned now. It then counts as questioned.
    mutating func startsQuestion(at now: ContinuousClock.Instant) -> Bool {
        guard questionedAt == nil, let oldest = pending.values.min() else { return false }
        guard max(oldest, answeredAt ?? oldest) + patience.suspicion <= now else { return false }
        questionedAt = now
        return true
    }

    mutating func noteAnswer(at now: ContinuousClock.Instant) {
        questionedAt = nil
        answeredAt = now
    }

    func isAway(at now: ContinuousClock.Instant) -> Bool {
        if let questionedAt, questionedAt + patience.question <= now { return true }
        guard busyThreads == Self.threadLimit, let lastProgress else { return false }
        return lastProgress + patience.stall <= now
    }
}
