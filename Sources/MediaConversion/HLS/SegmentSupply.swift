import HearthBase
import MediaModel

/// The segments of one conversion for one player: made when they are asked for, and a few ahead of that.
actor SegmentSupply {
    /// Makes the segments from one on, as `SegmentRun` does.
    typealias Run = @Sendable (_ first: Int, _ deliver: (SegmentRun.Segment) async throws -> Void) async throws -> Void

    private static let lead = 2
    /// A player that steps back a little finds these. Each is a file on the disk.
    private static let keptSegments = 24
    private static let keptBytes = 256 << 20
    /// How many segments a list without an end shows.
    private static let liveWindow = 8
    /// A paused player's ffmpeg is ended after this, and started again when it plays on.
    private let longestIdle: Duration
    private static let patience = Duration.seconds(60)

    let cuts: Cuts?
    private let produce: Run
    private let tasks: TaskPool
    /// One request is served at a time, or two for distant segments would keep restarting each other's ffmpeg.
    private let turn = AsyncLock()
    private let changes = Broadcast<Void>()

    private var kept: [Int: SegmentRun.Segment] = [:]
    private var run: (task: Task<Void, Never>, serial: Int)?
    private var serial = 0
    /// The segment that the run is making.
    private var upcoming = 0
    private var wanted = 0
    private var lastAsked = ContinuousClock.now
    private var waitingRequests = 0
    private var failure: (any Error)?
    private var hasEnded = false

    init(cuts: Cuts?, tasks: TaskPool, longestIdle: Duration = .seconds(30), produce: @escaping Run) {
        self.cuts = cuts
        self.longestIdle = longestIdle
        self.tasks = tasks
        self.produce = produce
    }

    var idleTime: Duration { waitingRequests > 0 ? .zero : lastAsked.duration(to: .now) }

    /// Nil if there is no such segment.
    func segment(_ number: Int) async throws -> SegmentRun.Segment? {
        lastAsked = .now
        guard let cuts else { return kept[number] }
        guard (0..<cuts.count).contains(number) else { return nil }
        return try await turn.withLock {
            wanted = number
            changes.send(())
            let isComing = run != nil && (upcoming...upcoming + 1).contains(number)
            if kept[number] == nil, !isComing { start(at: number) }
            try await wait { kept[number] != nil }
            return kept[number]
        }
    }

    /// The header of fragmented MP4, which comes with any segment.
    func initialization(near time: Double) async throws -> [UInt8]? {
        if let known = kept.values.first { return known.initialization }
        guard let cuts else { return try await liveSegments().segments.first?.initialization }
        return try await segment((0..<cuts.count).first { !cuts.isPast($0, time) } ?? 0)?.initialization
    }

    /// The latest segments of media without an end, once there are enough to start on.
    func liveSegments() async throws -> (segments: [SegmentRun.Segment], hasEnded: Bool) {
        lastAsked = .now
        if run == nil, !hasEnded { start(at: upcoming) }
        try await wait { kept.count >= 3 }
        return (Array(kept.values.sorted { $0.number < $1.number }.suffix(Self.liveWindow)), hasEnded)
    }

    func close() {
        run.take()?.task.cancel()
        kept = [:]
        changes.send(())
    }

    /// Returns when the condition holds, or the run has ended.
    private func wait(until condition: () -> Bool) async throws {
        let deadline = ContinuousClock.now + Self.patience
        waitingRequests += 1
        defer {
            waitingRequests -= 1
            lastAsked = .now
        }
        while !condition() {
            guard run != nil else { return try failure.map { throw $0 } ?? () }
            guard .now < deadline else { throw Failure(.timeout, "The conversion is too slow.") }
            await changes.subscribe(keeping: 1).waitForNext(atMost: deadline - .now)
            try Task.checkCancellation()
        }
    }

    private func start(at number: Int) {
        let former = run?.task
        former?.cancel()
        serial += 1
        upcoming = number
        failure = nil
        let task = tasks.spawn { [serial, produce] in
            // Its place among the conversions must be free first.
            await former?.value
            do {
                try await produce(number) { try await self.keep($0, fromRun: serial) }
                await self.end(serial, failure: nil)
            } catch {
                await self.end(serial, failure: error)
            }
        }
        run = (task, serial)
    }

    /// Returns once the player is near enough for the next segment to be worth making.
    private func keep(_ segment: SegmentRun.Segment, fromRun serial: Int) async throws {
        guard run?.serial == serial else { throw CancellationError() }
        kept[segment.number] = segment
        upcoming = segment.number + 1
        if cuts == nil { wanted = segment.number }
        trim()
        changes.send(())
        while upcoming > wanted + Self.lead && upcoming < (cuts?.count ?? 0) || idleTime >= longestIdle {
            guard idleTime < longestIdle else { throw CancellationError() }
            await changes.subscribe(keeping: 1).waitForNext(atMost: longestIdle - idleTime)
            try Task.checkCancellation()
        }
    }

    /// Drops the segments that are furthest from where the player is.
    private func trim() {
        var bytes = 0
        for (place, segment) in kept.values.sorted(by: { abs($0.number - wanted) < abs($1.number - wanted) })
            .enumerated()
        {
            bytes += segment.file.size
            let isWithinBounds = place < Self.keptSegments && bytes <= Self.keptBytes
            let isAboutToPlay = (wanted...wanted + Self.lead).contains(segment.number)
            if !isWithinBounds, !isAboutToPlay { kept[segment.number] = nil }
        }
    }

    private func end(_ serial: Int, failure: (any Error)?) {
        guard run?.serial == serial else { return }
        run = nil
        self.failure = failure
        hasEnded = failure == nil
        changes.send(())
    }
}
