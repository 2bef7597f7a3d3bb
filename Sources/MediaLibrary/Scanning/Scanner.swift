import HearthBase
import HearthStore
import MediaModel
import MediaReading
import Synchronization

/// Keeps the index true to the shared folders for as long as it runs.
final class Scanner: Sendable {
    /// What has to be done next.
    private struct Agenda {
        var jobs: Set<ScanJob> = []
        var scansEverything = true
        var rebuilds = false
    }

    private struct State {
        var rules: ScanRules
        var agenda = Agenda()
        var status: ScanStatus
        var nextPeriodic: ContinuousClock.Instant?
        /// Why changes are noticed late.
        var trouble: String?
        /// The disks whose folders a scan had to pass over.
        var passedOver: [Disk] = []

        var notice: String? {
            let absences = MountState.disks(of: rules.roots).filter(\.isAway).map(\.absence.message)
            return (absences + [trouble].compactMap(\.self)).joined(separator: " ").nonEmpty
        }
    }

    /// Lets a burst of events, such as a file being created and written, become one scan.
    private static let settlingTime = Duration.milliseconds(250)
    private static let shortestPeriod = Duration.seconds(15)

    let statuses = Broadcast<ScanStatus>()

    private let index: Index
    private let changed: @Sendable (Set<Int>) -> Void
    private let state: Mutex<State>
    private let wakeUps = Broadcast<Void>()

    /// - Parameter changed: Hears the collections that each commit touched.
    init(index: Index, rules: ScanRules, changed: @escaping @Sendable (Set<Int>) -> Void) {
        self.index = index
        self.changed = changed
        state = Mutex(State(rules: rules, status: ScanStatus(isScanning: !rules.roots.isEmpty)))
    }

    var status: ScanStatus {
        state.withLock { state in
            var status = state.status
            status.notice = state.notice
            return status
        }
    }

    var rules: ScanRules { state.withLock { $0.rules } }

    /// Scans everything again, with these shared folders.
    func rescan(roots: [String], tagEncodings: TagEncodings) {
        state.withLock { state in
            state.rules.roots = roots
            state.rules.tagEncodings = tagEncodings
            state.rules.retriesSkipped = true
        }
        update { $0.isScanning = true }
        plan { $0.scansEverything = true }
    }

    func run() async {
        let watcher = FolderWatcher()
        let prober = Prober(index: index, changed: changed)
        let wakeUps = wakeUps.subscribe(keeping: 1, startingWith: ())
        let damage = index.damage.subscribe(keeping: 1)
        await withDiscardingTaskGroup { group in
            group.addTask { await prober.run() }
            group.addTask { await self.watchMounts() }
            group.addTask { for await _ in damage { self.plan { $0.rebuilds = true } } }
            group.addTask {
                await watcher.run { job in
                    self.plan { if let job { $0.jobs.insert(job) } else { $0.scansEverything = true } }
                }
            }
            var isFirst = true
            for await _ in wakeUps {
                if !isFirst { await nap(for: Self.settlingTime) }
                await work(watcher: watcher, checksIndex: exchange(&isFirst, with: false))
                prober.wake()
            }
        }
    }

    private func work(watcher: FolderWatcher, checksIndex: Bool) async {
        let (agenda, rules) = state.withLock { state in
            defer { state.rules.retriesSkipped = false }
            return (exchange(&state.agenda, with: Agenda(scansEverything: false)), state.rules)
        }
        let started = ContinuousClock.now
        let isFull = agenda.scansEverything || agenda.rebuilds
        var trouble: String?
        do {
            if isFull { try await prepare(rules, watcher: watcher, rebuilds: agenda.rebuilds, checks: checksIndex) }
            let jobs = isFull ? rules.roots.map { ScanJob(path: $0, isDeep: true) } : Array(agenda.jobs)
            try await scan(Walk(jobs, rules: rules, index: index, watcher: watcher))
        } catch let error as StoreError where error.cause == .damaged {
            return plan { $0.rebuilds = true }
        } catch {
            if Task.isCancelled { return }
            // What was found before may have been committed as it stopped.
            changed([])
            trouble = "The scan stopped. \(Failure(error))"
        }
        try? await offload(index.rest)  // `rest` throws nothing.
        finish(trouble: trouble ?? watcher.shortfall, fullScanTook: isFull ? started.duration(to: .now) : nil)
    }

    private func scan(_ walk: Walk) async throws {
        var scan = Scan(walk, index: index) { progress in
            if let touched = progress.touched { self.changed(touched) }
            self.state.withLock { state in
                state.passedOver += progress.passedOver.filter { disk in !state.passedOver.contains { $0 === disk } }
            }
            // A scan that is over in a moment, or finds nothing new, is not worth showing.
            let isLong = progress.touched != nil && progress.done < progress.found
            self.update { status in
                guard status.isScanning || isLong else { return }
                status.isScanning = true
                status.found = progress.found
                status.done = progress.done
            }
        }
        try await scan.run()
    }

    /// Mends the index and drops the folders that are no longer shared.
    private func prepare(_ rules: ScanRules, watcher: FolderWatcher, rebuilds: Bool, checks: Bool) async throws {
        watcher.clearShortfall()
        try await offload { [index, changed] in
            if rebuilds {
                Log.note("The library's index was damaged and is being rebuilt.")
                try index.rebuild()
                changed([])
            }
            let indexed = try index.inspect { database in
                if checks { try database.checkIntegrity() }
                return try database.rows("SELECT path FROM collection WHERE parent = 0") { $0.text(0) }
            }
            if rules.retriesSkipped {
                let sql = "UPDATE file SET needsProbe = 1 WHERE kind = ? AND milliseconds IS NULL"
                _ = try index.write { try $0.run(sql, ObjectKind.video) }
            }
            let unshared = indexed.filter { !rules.allows($0) }
            guard !unshared.isEmpty else { return }
            watcher.forget(under: unshared)
            changed(try index.apply(IndexChanges(removedFolders: unshared)))
        }
    }

    /// While there is trouble, everything is scanned now and then, for at most a fiftieth of the time.
    private func finish(trouble: String?, fullScanTook duration: Duration?) {
        let (news, notice, hasMore) = state.withLock { state in
            let former = state.trouble
            // Only a scan of everything can show that the trouble is over.
            if trouble != nil || duration != nil {
                let due = ContinuousClock.now + max(Self.shortestPeriod, (duration ?? .zero) * 50)
                state.nextPeriodic = trouble == nil ? nil : duration == nil ? state.nextPeriodic ?? due : due
                state.trouble = trouble.map { "\($0) Falling back to periodic scans." }
            }
            return (state.trouble == former ? nil : state.trouble, state.notice, state.rules.retriesSkipped)
        }
        if let news { Log.complain(news) }
        update {
            $0.isScanning = hasMore
            $0.notice = notice
        }
    }

    /// Mounting a disk raises no event, and neither does the return of a shared folder that was gone.
    private func watchMounts() async {
        var last: [String: String]?
        repeat {
            let roots = rules.roots
            let now = await MountState.describe(roots)

            let isDue = state.withLock { state in
                guard let due = state.nextPeriodic, due <= .now else { return false }
                state.nextPeriodic = nil
                return true
            }
            let (notice, isBack) = state.withLock { state in

                let isBack = state.passedOver.contains { !$0.isAway }
                state.passedOver.removeAll { !$0.isAway }
                return (state.notice, isBack)
            }
            update { $0.notice = notice }
            // Its playlists were listed as empty.
            if isBack { changed([]) }
            let hasChanged = isBack || last != nil && last != now
            // Files may have been skipped only because their disk was going away.
            if hasChanged { state.withLock { $0.rules.retriesSkipped = true } }
            if isDue || hasChanged { plan { $0.scansEverything = true } }
            last = now
            await nap(for: .seconds(1))
        } while !Task.isCancelled
    }

    private func plan(_ change: (inout Agenda) -> Void) {
        state.withLock { change(&$0.agenda) }
        wakeUps.send(())
    }

    private func update(_ change: (inout ScanStatus) -> Void) {
        state.withLock { state in
            let old = state.status
            change(&state.status)
            if state.status != old { statuses.send(state.status) }
        }
    }
}
