import Glibc
import HearthBase
import MediaReading

/// One pass over some folders. Listing them, reading changed files and committing all go on at once.
struct Scan {
    struct Progress: Sendable {
        /// Media files seen so far, and how many of those are dealt with.
        var found = 0
        var done = 0
        /// What was committed since the last report, if anything was.
        var touched: Set<Int>?
        /// The disks that were away since the last report.
        var passedOver: [Disk] = []
    }

    private enum Outcome {
        case walked(Walk, Walk.Findings)
        case read([FileRecord], passedOver: [FileRecord])
        case committed(touched: Set<Int>)
        case complained
        /// Lets what is ready be committed while a slow file holds up the rest.
        case tick
    }

    private typealias Group = ThrowingTaskGroup<Outcome, any Error>

    /// Enough to keep every reader busy.
    private static let batchesInFlight = 16
    /// The first results show quickly. Later commits come about once a second, as each rewrites much of the indexes.
    private static let firstCommitSize = 1_024
    private static let mostPending = 16_384
    /// How many changes go to the writer at once.
    private static let portion = 256
    private static let mostComplaints = 10

    private let index: Index
    private let readers = TagReaders()
    private let report: @Sendable (Progress) -> Void
    /// Nil while a step of it is under way.
    private var walk: Walk?
    private var unread: ArraySlice<FileRecord> = []
    private var reading = 0
    private var pending = IndexChanges()
    /// The commit that takes changes, and how many it has had.
    private var open: (commit: Commit, count: Int)?
    /// Whether one has begun and not yet ended, though it may be closed.
    private var isCommitting = false
    private var ticksSinceCommit = 0
    private var hasCommitted = false
    private var skipped = 0
    private var complaining = 0
    private var progress = Progress()

    init(_ walk: Walk, index: Index, report: @escaping @Sendable (Progress) -> Void) {
        self.walk = walk
        self.index = index
        self.report = report
    }

    private var hasReadAll: Bool { walk?.isFinished == true && unread.isEmpty && reading == 0 }

    mutating func run() async throws {
        try await withThrowingTaskGroup(of: Outcome.self) { group in
            defer { group.cancelAll() }
            take(.tick, in: &group)
            while hasWorkLeft {
                try Task.checkCancellation()
                startReading(in: &group)
                write(in: &group)
                if let outcome = try await group.next() { take(outcome, in: &group) }
            }
        }
        report(progress)
        if skipped > Self.mostComplaints {
            Log.complain("\(skipped - Self.mostComplaints) more were skipped. `hearthcast media` lists them.")
        }
    }

    private mutating func startReading(in group: inout Group) {
        // Whatever gets too far ahead of the commits only fills memory.
        guard pending.count + (open?.commit.backlog ?? 0) < Self.mostPending else { return }
        while !unread.isEmpty, reading < Self.batchesInFlight {
            let batch = Array(unread.prefix(TagReaders.batchSize))
            unread = unread.dropFirst(batch.count)
            reading = reading + 1
            group.addTask { [readers] in try await Self.read(batch, with: readers) }
        }
        guard unread.isEmpty, walk?.isFinished == false, let current = walk.take() else { return }
        group.addTask {
            let (walk, findings) = try await current.advanced(untilUnread: TagReaders.batchSize * 2)
            return .walked(walk, findings)
        }
    }

    private var hasWorkLeft: Bool { !hasReadAll || isCommitting || pending.count > 0 || complaining > 0 }

    private mutating func write(in group: inout Group) {
        let isLate = ticksSinceCommit >= 3 || hasReadAll
        if pending.count >= (isLate ? 1 : Self.portion) {
            if !isCommitting { startCommit(in: &group) }
            if let commit = open?.commit {
                open?.count += pending.count
                complain(of: pending.files.filter { $0.kind == .skipped }, in: &group)
                commit.add(exchange(&pending, with: IndexChanges()))
            }
        }
        guard let (commit, count) = open, isLate || !hasCommitted && count >= Self.firstCommitSize else { return }
        commit.close()
        open = nil
        hasCommitted = true
        ticksSinceCommit = 0
    }

    private mutating func startCommit(in group: inout Group) {
        let commit = Commit()
        open = (commit, 0)
        isCommitting = true
        group.addTask { [index] in .committed(touched: try await commit.write(to: index)) }
    }

    private mutating func complain(of files: [FileRecord], in group: inout Group) {
        let told = files.prefix(Log.isVerbose ? .max : max(Self.mostComplaints - skipped, 0))
        if !Log.isVerbose { skipped += files.count }
        guard !told.isEmpty else { return }
        complaining += 1
        group.addTask {
            for file in told { await file.complain() }
            return .complained
        }
    }

    private mutating func take(_ outcome: Outcome, in group: inout Group) {
        switch outcome {
        case .walked(let advanced, let findings):
            walk = advanced
            unread = findings.unread[...]
            pending.add(findings.changes)
            progress.found += findings.unread.count + findings.unchanged
            progress.done += findings.unchanged
            if let disk = findings.passedOver { progress.passedOver.append(disk) }
        case .read(let files, let passedOver):
            reading -= 1
            pending.files += files
            progress.done += files.count + passedOver.count
            progress.passedOver += passedOver.map { Disk.holding($0.folder) }
        case .committed(let touched):
            isCommitting = false
            report(Progress(found: progress.found, done: progress.done, touched: touched))
        case .complained: complaining -= 1
        case .tick:
            ticksSinceCommit += 1
            report(progress)
            progress.passedOver = []
            group.addTask {
                try await Task.sleep(for: .milliseconds(400))
                return .tick
            }
        }
    }

    private static func read(_ files: [FileRecord], with readers: TagReaders) async throws -> Outcome {
        var read: [FileRecord] = []
        var passedOver: [FileRecord] = []
        for (var file, reading) in zip(files, try await readers.read(files.map(\.request))) {
            switch reading {
            case .success(let details):
                file.details = details
                if case .cueSheet(let sheet) = file.context { sheet.describe(&file.details) }
            case .failure(let failure) where failure.kind == .unavailable:
                passedOver.append(file)
                continue
            case .failure(let failure): file.skip(because: failure.message)
            }
            read.append(file)
        }
        return .read(read, passedOver: passedOver)
    }
}

extension FileRecord {
    /// Tells the owner why the file was skipped, unless it has grown since: then it is still being copied.
    func complain() async {
        guard let problem else { return }
        let isGrowing: @Sendable () -> Bool = { [path, size] in
            var status = stat()
            return lstat(path, &status) != 0 || status.st_size != size
        }
        if modified != 0, await attempt("Looking at \(path)", { try await Disk.holding(path).run(isGrowing) }) != false
        {
            return
        }
        Log.complain("Skipped \(path): \(problem)")
    }
}
