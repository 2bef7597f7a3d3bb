import HearthBase

/// Goes through folders depth first, a few at a time, comparing each with the index. It blocks on the disk.
struct Walk: Sendable {
    struct Findings {
        var changes = IndexChanges()
        var unread: [FileRecord] = []
        var unchanged = 0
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

    mutating func advance(untilUnread wanted: Int) throws -> Findings {
        var findings = Findings()
        for _ in 0..<Self.foldersPerStep where findings.unread.count < wanted {
            guard let job = stack.popLast() ?? nextRequest() else { break }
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

    /// Passes over folders that were seen already, and those that have gone or become links since the event: the
    /// job for the folder above deals with them.
    private mutating func nextRequest() -> ScanJob? {
        while let job = requests.popFirst() {
            let isCovered = job.path.lineage.contains(where: covered.contains)
            let isShared = rules.allows(job.path) && job.path != rules.excluded
            guard isShared, !isCovered else { continue }
            guard rules.roots.contains(job.path) || job.path.realPath == job.path else { continue }
            if job.isDeep { covered.insert(job.path) }
            return job
        }
        return nil
    }
}
