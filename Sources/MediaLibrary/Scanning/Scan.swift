import Glibc
import HearthNet

/// One pass over some folders: it lists them, has changed files read in parallel, and commits in batches.
struct Scan {
    struct Progress: Sendable {
        /// Media files seen so far, and how many of those are dealt with.
        var found = 0
        var done = 0
        var skipped = 0
        /// Nil if nothing was written since the last report.
        var touched: Set<Int>?
    }

    /// Enough work for the readers to stay busy through a commit.
    private static let batchesInFlight = 32
    /// The first results show quickly. Later commits are larger, as each one rewrites much of the title index.
    private static let commitSizes = 1_024...8_192
    private static let longestWait = Duration.milliseconds(500)
    private static let mostComplaints = 20

    private let index: Index
    private let report: @Sendable (Progress) -> Void
    private var walk: Walk
    private var unread: ArraySlice<FileRecord> = []
    private var pending = IndexChanges()
    private var progress = Progress()
    private var lastCommit = ContinuousClock.now
    private var committed = 0

    init(
        _ jobs: [ScanJob], rules: ScanRules, index: Index, watcher: FolderWatcher,
        report: @escaping @Sendable (Progress) -> Void
    ) {
        (self.index, self.report) = (index, report)
        walk = Walk(jobs, rules: rules, index: index, watcher: watcher)
    }

    mutating func run(readers: TagReaders) async throws {
        try await withThrowingTaskGroup(of: [FileRecord]?.self) { group in
            defer { group.cancelAll() }
            var inFlight = 0
            group.addTask(operation: Self.tick)
            while !walk.isFinished || !unread.isEmpty || inFlight > 0 {
                try Task.checkCancellation()
                if !walk.isFinished, unread.count < TagReaders.batchSize {
                    try await step()
                } else if !unread.isEmpty, inFlight < Self.batchesInFlight {
                    let batch = Array(unread.prefix(TagReaders.batchSize))
                    unread = unread.dropFirst(batch.count)
                    inFlight += 1
                    group.addTask { try await Self.read(batch, with: readers) }
                } else if let files = try await group.next() ?? nil {
                    inFlight -= 1
                    pending.files += files
                    progress.done += files.count
                } else {
                    group.addTask(operation: Self.tick)
                }
                let size = min(max(committed / 2, Self.commitSizes.lowerBound), Self.commitSizes.upperBound)
                if pending.count >= size || lastCommit.duration(to: .now) > Self.longestWait { try await commit() }
            }
        }
        try await commit()
        if progress.skipped > Self.mostComplaints {
            Log.note("\(progress.skipped - Self.mostComplaints) more were skipped. `hearthcast media` lists them.")
        }
    }

    /// Wakes the loop, so that what is ready gets committed while a slow file holds up the rest.
    @Sendable private static func tick() async throws -> [FileRecord]? {
        try await Task.sleep(for: longestWait)
        return nil
    }

    private mutating func step() async throws {
        let findings: Walk.Findings
        (walk, findings) = try await offload { [walk] in
            var walk = walk
            let findings = try walk.advance(untilUnread: TagReaders.batchSize)
            return (walk, findings)
        }
        pending.add(findings.changes)
        unread = ArraySlice(Array(unread) + findings.unread)
        progress.found += findings.unread.count + findings.unchanged
        progress.done += findings.unchanged
    }

    private static func read(_ files: [FileRecord], with readers: TagReaders) async throws -> [FileRecord] {
        var files = files
        for (index, reading) in try await readers.read(files.map(\.path)).enumerated() {
            switch reading {
            case .success(let details): files[index].details = details
            case .failure(let failure): files[index].skip(because: failure.message)
            }
        }
        return files
    }

    private mutating func commit() async throws {
        let changes = exchange(&pending, with: IndexChanges())
        for file in changes.files where file.kind == .skipped {
            progress.skipped += 1
            if progress.skipped <= Self.mostComplaints || Log.isVerbose { file.complain() }
        }
        progress.touched = try await changes.count == 0 ? nil : offload { [index] in try index.apply(changes) }
        committed += changes.count
        lastCommit = .now
        report(progress)
    }
}

extension FileRecord {
    /// Tells the owner why the file was skipped, unless it has grown since: then it is still being copied.
    func complain() {
        var status = stat()
        guard let problem, size == 0 || lstat(path, &status) == 0 && status.st_size == size else { return }
        Log.note("Skipped \(path): \(problem)")
    }
}

extension Index {
    func apply(_ changes: IndexChanges) throws -> Set<Int> {
        try write { database in
            var writer = IndexWriter(database)
            return try writer.apply(changes)
        }
    }
}
