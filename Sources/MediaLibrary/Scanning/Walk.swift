import HearthBase

/// Goes through folders depth first, a few at a time, comparing each with the index.
/// The folders on a disk that is away are passed over, and stay in the index as they are.
struct Walk: Sendable {
    struct Findings: Sendable {
        var changes = IndexChanges()
        var unread: [FileRecord] = []
        var unchanged = 0
        var passedOver: Disk?
    }

    private static let foldersPerStep = 256

    private let rules: ScanRules
    private let index: Index
    private let watcher: FolderWatcher
    /// What was asked for. A folder comes before those below it, and a deep job before a shallow one.
    private var requests: ArraySlice<ScanJob>
    private var stack: [ScanJob] = []
    /// The folders below which everything has been seen.
    private var covered: Set<String> = []

    init(_ jobs: [ScanJob], rules: ScanRules, index: Index, watcher: FolderWatcher) {
        self.rules = rules
        self.index = index
        self.watcher = watcher
        requests =
            jobs.sorted {
                ($0.path.utf8.count, $0.path, $1.isDeep ? 1 : 0) < ($1.path.utf8.count, $1.path, $0.isDeep ? 1 : 0)
            }[...]
    }

    var isFinished: Bool { requests.isEmpty && stack.isEmpty }

    /// Goes on through the folders of one disk, on that disk's thread.
    func advanced(untilUnread wanted: Int) async throws -> (Walk, Findings) {
        let mounts = Mounts.current
        guard let first = stack.last ?? requests.first else { return (self, Findings()) }
        let disk = mounts.disk(holding: first.path)
        let isOnDisk: @Sendable (ScanJob) -> Bool = { mounts.disk(holding: $0.path) === disk }
        do {
            return try await disk.run {
                var walk = self
                let findings = try walk.advance(untilUnread: wanted, while: isOnDisk)
                return (walk, findings)
            }
        } catch let failure as Failure where failure.kind == .unavailable {
            var walk = self
            walk.stack.removeAll(where: isOnDisk)
            walk.requests.removeAll(where: isOnDisk)
            return (walk, Findings(passedOver: disk))
        }
    }

    private mutating func advance(untilUnread wanted: Int, while isOnDisk: (ScanJob) -> Bool) throws -> Findings {
        var findings = Findings()
        for _ in 0..<Self.foldersPerStep where findings.unread.count < wanted {
            guard let next = stack.last ?? requests.first, isOnDisk(next) else { break }
            guard let job = stack.popLast() ?? takeRequest() else { continue }
            // Watching comes first, so that nothing can slip in between the listing and the watch.
            watcher.watch(job.path)
            let survey = try FolderSurvey(job, rules: rules, index: index)
            watcher.forget(under: survey.changes.removedFolders)
            if !job.isDeep { covered.formUnion(survey.subfolders.map(\.path)) }
            stack += survey.subfolders
            findings.changes.add(survey.changes)
            findings.unread += survey.unread
            findings.unchanged += survey.unchanged
        }
        return findings
    }

    /// Nil for a folder that was seen already, and for one that has gone or become a link since the event: the job for
    /// the folder above deals with that.
    private mutating func takeRequest() -> ScanJob? {
        guard let job = requests.popFirst() else { return nil }
        let isCovered = job.path.lineage.contains(where: covered.contains)
        let isShared = rules.allows(job.path) && job.path != rules.excluded
        guard isShared, !isCovered else { return nil }
        guard rules.roots.contains(job.path) || job.path.realPath == job.path else { return nil }
        if job.isDeep { covered.insert(job.path) }
        return job
    }
}
