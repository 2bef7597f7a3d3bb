import FoundationEssentials
import HearthBase
import HubCore
import MediaModel
import Synchronization

/// Everything that the hub does with one player. Commands and looks at the player take turns, so that a report is
/// never read in the light of a later command.
///
/// `PlayerSession+Facets.swift` chooses which of the device's facets plays.
actor PlayerSession {
    /// How long a station's title is taken to hold.
    private static let titleLifetime = Duration.seconds(10)

    let services: PlaybackServices
    let turns = AsyncLock(patience: .seconds(20))
    let wakes = Broadcast<Void>()
    private let statuses = Broadcast<PlayerStatus>()
    let hubQueue: HubQueue

    var device: Device
    var link: PlayerLink
    var deviceQueue: DeviceQueue?
    /// One task looks at the player, and another hears its events.
    private var follower: Task<Void, Never>?
    var listener: Task<Void, Never>?
    private var isBusy = false
    private var isEnded = false
    private let isHubEnding = Atomic(false)
    /// The latest failure of a command to reach the player. The commands that were waiting then share it.
    var silence: (failure: Failure, at: ContinuousClock.Instant)?
    /// What the live stream that is playing needs of a facet.
    var liveNeeds: Set<Feature>?
    /// The present names of a live stream. The player may know only those with which it was started.
    var liveTitles: Track?
    /// Whether the player has stopped on a live stream of the hub's, which cannot be played again.
    private(set) var holdsEndedStream = false

    /// The latest report, as the user should see it.
    private(set) var report = PlayerReport(state: .stopped)
    private var group: String?
    private var latest: PlayerStatus?
    private var announced: (status: PlayerStatus, at: ContinuousClock.Instant)?
    private var station: (url: String, playing: StreamTitle?, at: ContinuousClock.Instant)?

    init(_ device: Device, player: any Player, services: PlaybackServices) {
        self.device = device
        self.services = services
        let link = services.link(to: player, of: device)
        self.link = link
        deviceQueue = player.offering(.queue).map { DeviceQueue($0, link: link, store: services.store) }
        // The calendar is read once, so that setting the clock neither ends nor freezes a slide.
        let epoch = Date.now.timeIntervalSince1970
        let start = ContinuousClock.now
        hubQueue = HubQueue(playerID: device.id, link: link, store: services.store) {
            epoch + start.duration(to: .now).inSeconds
        }
    }

    /// The hub's own queue serves a device that has one too while it shows slides, which the hub must time.
    var queue: any PlayerQueue {
        get async { if let deviceQueue, await !hubQueue.isInCharge { deviceQueue } else { hubQueue } }
    }

    /// A player with a queue of its own plays a station outside that.
    func stationBesideQueue() throws -> MediaItem? {
        guard deviceQueue != nil, report.queueIndex == nil, report.state != .stopped, var track = report.track,
            track.kind == .radio
        else { return nil }
        // While it tells of a song, its own name stands as the album.
        track.title = track.album ?? track.title
        track.artist = nil
        track.album = nil
        return try link.originals([track]).first(where: \.isFetchable)
    }

    /// Stops serving the files that neither queue needs after an edit, which may have left out some of the `added`.
    ///
    /// Another controller may have taken files out of the device's own queue, so that is read if it was given any.
    func releaseUnusedFiles(adding added: [MediaItem]) async {
        var unused = await hubQueue.takeUnusedFiles(adding: Set(added.flatMap(CastLibrary.castPaths)))
        if let deviceQueue {
            let handed = attempt("Reading the files in use") { try services.handedFiles(of: device) } ?? []
            guard !handed.isEmpty || !unused.isEmpty else { return }
            // If it cannot be read, it may hold all that it was given. The next edit finds out.
            let queued = await attempt("Reading the queue") { try await deviceQueue.items() }
            let held = (queued ?? handed + added).filter { $0.ref.path != nil }
            if services.isServing {
                attempt("Noting the files in use") { try services.setHandedFiles(held, of: device) }
            }
            unused = unused.union(handed.flatMap(CastLibrary.castPaths)).subtracting(
                held.flatMap(CastLibrary.castPaths))
        }
        services.files.release(unused)
    }

    func detach() {
        follower.take()?.cancel()
        listener.take()?.cancel()
    }

    func startFollowing() {
        guard follower == nil, !isEnded else { return }
        follower = services.core.tasks.spawn { await self.keepLooking() }
        listen()
    }

    func listen() {
        let players = [link.player] + sharedPlayers(beside: link.player)
        listener = services.core.tasks.spawn { [wakes] in
            await withDiscardingTaskGroup { group in
                for player in players { group.addTask { await player.follow { wakes.send(()) } } }
            }
        }
    }

    /// Has it look at the player soon.
    nonisolated func nudge() { wakes.send(()) }

    /// Each status that differs from the one before, other than by playing on.
    nonisolated func changes() -> AsyncStream<PlayerStatus> { statuses.subscribe(keeping: 16) }

    /// Asks the player, unless a command is waiting for it: a TV may take long over one.
    func status() async throws -> PlayerStatus {
        if isBusy, let latest { return latest }
        defer { wakes.send(()) }
        return try await turns.withLock { try await look(inFull: true) }
    }

    /// Runs a command between two looks at the player.
    func perform(_ command: @Sendable (any PlayerQueue, PlayerReport) async throws -> Void) async throws -> PlayerStatus
    {
        defer { wakes.send(()) }
        let asked = ContinuousClock.now
        return try await turns.withLock {
            guard !isEnded else { throw Self.ended }
            if let silence, silence.at > asked { throw silence.failure }
            isBusy = true
            defer { isBusy = false }
            do {
                try await look(inFull: false)
            } catch let failure as Failure where failure.isAboutConnection {
                silence = (failure, .now)
                throw failure
            } catch let failure as Failure where failure.kind != .system {
                // A player that will not say what it does may still do as it is told.
            }
            try await command(queue, report)
            return await attempt("Asking \(device.name)") { try await look(inFull: true) } ?? makeStatus(loudness: nil)
        }
    }

    /// From now on a player may fall silent only because the hub is going. If that were saved, it would not play on
    /// when the hub is back.
    nonisolated func noteHubIsEnding() { isHubEnding.store(true, ordering: .relaxed) }

    /// Saves how far the player has come.
    func close() async {
        detach()
        if services.isServing, await hubQueue.isInCharge { await hubQueue.checkpoint() }
    }

    /// Waits for the command in hand, has the saved queue removed, and does nothing more from then on.
    func end(by removal: @Sendable () async throws -> Void) async throws {
        detach()
        await services.streams.note(nil, on: device.id)
        try await turns.withLock {
            try await removal()
            isEnded = true
        }
        // A command may have started it again meanwhile.
        detach()
    }

    private static let ended = Failure(.conflict, "Its queue has just been ended.", hint: "Try again.")

    private var isWatched: Bool { statuses.hasSubscribers || services.core.events.hasListeners }

    /// - Parameter inFull: Whether to ask also for what only a person needs: the loudness and a station's title.
    @discardableResult
    func look(inFull: Bool) async throws -> PlayerStatus {
        guard !isEnded else { throw Self.ended }
        try await hubQueue.refresh()
        try await choosePlayer()
        var told = try await link.player.report()
        guard !isHubEnding.load(ordering: .relaxed) else { throw Failure(.unavailable, "The hub is stopping.") }
        told.track = told.track.map(services.screened)
        told.next = told.next.map(services.screened)
        let isOnStream = told.track.map { services.liveID(at: $0.url) != nil } ?? false
        holdsEndedStream = isOnStream && told.state == .stopped
        // Players work out a length from a header that only says "as long as can be".
        if isOnStream { told.track?.duration = nil }
        if let liveTitles, told.track?.isAt(liveTitles.url) == true { told.track?.takeNames(from: liveTitles) }
        if holdsEndedStream { told.track = nil }
        if exchange(&group, with: told.group) != told.group {
            services.core.events.send(.roomMoved(device: device.id))
        }
        report = try await queue.observe(told, isServing: services.isServing)
        if let deviceQueue, await !hubQueue.isInCharge {
            report = await deviceQueue.observe(told, isServing: services.isServing)
        }
        await services.streams.note(report.state == .stopped ? nil : report.track?.url, on: device.id)
        guard inFull else { return makeStatus(loudness: nil) }
        await addStationTitle()
        let loudness = await attempt("Asking for the volume") { try await device.offering(.volume)?.loudness() }
        let status = makeStatus(loudness: loudness)
        latest = status
        if announced.map({ status.follows(from: $0.status, after: $0.at.duration(to: .now).inSeconds) }) != true {
            let former = exchange(&announced, with: (status, .now))?.status
            statuses.send(status)
            services.core.events.send(.playback(status))
            if former?.queueVersion != status.queueVersion {
                services.core.events.send(.queueChanged(device: device.id))
            }
        }
        return status
    }

    private func makeStatus(loudness: (level: Int?, isMuted: Bool?)?) -> PlayerStatus {
        var status = PlayerStatus(report, of: device, picture: services.artwork.path)
        status.volume = loudness?.level
        status.muted = loudness?.isMuted
        status.undo = attempt("Reading what can be undone") { try services.store.latestUndo(of: device.id) }
        let hasTimeline = status.kind == .audio || status.kind == .video
        status.canSeek = hasTimeline && liveNeeds == nil && (link.canSeek || report.seeksByRestarting)
        return status
    }

    private func addStationTitle() async {
        guard report.state == .playing, let url = await hubQueue.stationURL else { return }
        if station?.url != url || station.map({ $0.at.duration(to: .now) > Self.titleLifetime }) == true {
            // Many stations send no titles, or are slow to.
            let playing = try? await withDeadline(.milliseconds(1500), waitingFor: "The station") {
                try await IcyTitle.read(from: url)
            }
            station = (url, playing ?? (station?.url == url ? station?.playing : nil), .now)
        }
        if let playing = station?.playing { report.track?.show(playing) }
    }

    /// Looks whenever the player says that something changed, and otherwise as often as there is need.
    private func keepLooking() async {
        var isAnswering = true
        while !Task.isCancelled {
            let wake = wakes.subscribe(keeping: 1)
            do {
                _ = try await turns.withLock { try await look(inFull: isWatched) }
                isAnswering = true
            } catch {
                guard !Task.isCancelled else { return }
                Log.detail("\(device.name): \(Failure(error))")
                if exchange(&isAnswering, with: false), services.isServing {
                    services.core.devices.discovery.doubt(device)
                }
            }
            let pause = await pauseBeforeLooking(isAnswering: isAnswering)
            await wake.waitForNext(atMost: .seconds(pause))
            // Events come in bursts.
            await nap(for: .milliseconds(20))
        }
    }

    private func pauseBeforeLooking(isAnswering: Bool) async -> Double {
        let isDriving = await hubQueue.watch?.isResting == false
        let isInCharge = await hubQueue.isInCharge
        let isMoving = report.isMoving
        guard isAnswering else { return isDriving ? 2 : 15 }
        // The position in a film or a book is kept even while nobody looks.
        let keepsPosition = await deviceQueue?.isOnResumedItem == true || report.track?.kind == .video
        let isOfInterest = isDriving || isWatched || isMoving && keepsPosition || !services.isServing
        guard isOfInterest else {
            return isInCharge && !report.isFollowed ? 10 : 300
        }
        let usual: Double =
            switch report.state {
            case .buffering: 1
            case _ where report.isFollowed: isMoving ? 3 : 30
            // A house may be full of idle players that send no events, and only the page of rooms shows those.
            case .stopped where !isDriving && !statuses.hasSubscribers: 5
            default: 1
            }
        return min(usual, await hubQueue.timeToNextChange.map { max($0, 0.2) } ?? usual)
    }
}
