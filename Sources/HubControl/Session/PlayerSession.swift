import FoundationEssentials
import HearthNet
import UPnPKit

/// Everything that the hub does with one player. Commands and looks at the player take turns, so that a report is
/// never read in the light of a later command.
actor PlayerSession {
    private struct Event: Encodable {
        let device: String
        let status: PlayerStatus
    }

    /// How long a station's title is taken to hold.
    private static let titleLifetime = Duration.seconds(10)

    private let services: PlaybackServices
    private let turns = AsyncLock()
    private let wakes = Broadcast<Void>()
    private let statuses = Broadcast<PlayerStatus>()
    let hubQueue: HubQueue

    private var device: Device
    private var facet: any Facet & Player
    private(set) var link: PlayerLink
    private var deviceQueue: DeviceQueue?
    private var follower: Task<Void, Never>?
    private var isBusy = false

    /// The latest report, as the user should see it.
    private(set) var report = PlayerReport(state: .stopped)
    private var group: String?
    private var latest: PlayerStatus?
    private var announced: (status: PlayerStatus, at: ContinuousClock.Instant)?
    private var station: (url: String, playing: StreamTitle?, at: ContinuousClock.Instant)?

    init(_ device: Device, facet: any Facet & Player, services: PlaybackServices) {
        (self.device, self.facet, self.services) = (device, facet, services)
        let link = services.link(to: facet)
        self.link = link
        deviceQueue = (facet as? any QueueKeeper).map { DeviceQueue($0, link: link, store: services.store) }
        // The calendar is read once, so that setting the clock neither ends nor freezes a slide.
        let (epoch, start) = (Date.now.timeIntervalSince1970, ContinuousClock.now)
        hubQueue = HubQueue(playerID: device.id, link: link, store: services.store) {
            epoch + start.duration(to: .now).inSeconds
        }
    }

    /// The hub's own queue serves a device that has one too while it shows slides, which the hub must time.
    var driver: any QueueDriver {
        get async { if let deviceQueue, await !hubQueue.isInCharge { deviceQueue } else { hubQueue } }
    }

    /// What is in the hub's queue and in the device's own.
    func allItems() async throws -> [MediaItem] { try await hubQueue.items() + (deviceQueue?.items() ?? []) }

    /// Saves which local files the device's own queue holds, and returns those that it held last time. Another
    /// controller may have taken them out since, and they must not be served for ever.
    func noteHandedFiles() async throws -> [MediaItem] {
        guard let deviceQueue, services.isServing else { return [] }
        return try await services.exchangeHandedFiles(of: device, with: deviceQueue.items().filter { $0.path != nil })
    }

    /// The driver for a new queue of these items.
    func driver(for items: [MediaItem]) -> any QueueDriver {
        if let deviceQueue, !items.contains(where: { $0.track.kind == .image }) { deviceQueue } else { hubQueue }
    }

    /// Takes up a device's latest facets. Under `serve`, this also starts following it.
    func attach(_ device: Device, facet new: any Facet & Player) async {
        self.device = device
        // A facet that is a value has no identity, and is new only if its record is.
        let isSame = type(of: new) is AnyClass ? new as AnyObject === facet as AnyObject : new.record == facet.record
        if !isSame {
            detach()
            (facet, link) = (new, services.link(to: new))
            deviceQueue = (new as? any QueueKeeper).map { DeviceQueue($0, link: link, store: services.store) }
            await hubQueue.reconnect(link)
        }
        if services.isServing { startFollowing() }
    }

    func detach() { exchange(&follower, with: nil)?.cancel() }

    func startFollowing() {
        guard follower == nil else { return }
        follower = services.core.tasks.spawn { [self, facet, wakes] in
            async let events: Void = facet.follow { wakes.send(()) }
            await keepLooking()
            await events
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
    func perform(_ command: @Sendable (any QueueDriver, PlayerReport) async throws -> Void) async throws -> PlayerStatus
    {
        defer { wakes.send(()) }
        return try await turns.withLock {
            isBusy = true
            defer { isBusy = false }
            do {
                try await look(inFull: false)
            } catch let failure as Failure where !failure.isAboutConnection && failure.kind != .system {
                // A player that will not say what it does may still do as it is told.
            }
            try await command(driver, report)
            return (try? await look(inFull: true)) ?? makeStatus(loudness: nil)
        }
    }

    /// Saves how far the player has come.
    func close() async {
        detach()
        if services.isServing, await hubQueue.isInCharge { await hubQueue.checkpoint() }
    }

    /// Stops following, waits for the command in hand, and returns what the hub's queue holds.
    func end() async throws -> [MediaItem] {
        detach()
        return try await turns.withLock { await hubQueue.items() }
    }

    private var isWatched: Bool { statuses.hasSubscribers || services.core.events.hasListeners }

    /// - Parameter inFull: Whether to ask also for what only a person needs: the loudness and a station's title.
    @discardableResult
    private func look(inFull: Bool) async throws -> PlayerStatus {
        try await hubQueue.refresh()
        var told = try await facet.report()
        (told.track, told.next) = (told.track.map(services.screened), told.next.map(services.screened))
        if exchange(&group, with: told.group) != told.group {
            services.core.events.send("rooms", ["device": device.id])
        }
        report = try await driver.observe(told, isServing: services.isServing)
        if let deviceQueue, await !hubQueue.isInCharge {
            report = await deviceQueue.observe(told, isServing: services.isServing)
        }
        guard inFull else { return makeStatus(loudness: nil) }
        await addStationTitle()
        let status = makeStatus(loudness: try? await device.capability((any VolumeControl).self)?.loudness())
        latest = status
        if announced.map({ status.follows(from: $0.status, after: $0.at.duration(to: .now).inSeconds) }) != true {
            let former = exchange(&announced, with: (status, .now))?.status
            statuses.send(status)
            services.core.events.send("playback", Event(device: device.id, status: status))
            if former?.queueVersion != status.queueVersion { services.core.events.send("queue", ["device": device.id]) }
        }
        return status
    }

    private func makeStatus(loudness: (level: Int?, isMuted: Bool?)?) -> PlayerStatus {
        PlayerStatus(report, of: device, loudness: loudness, artwork: services.artwork)
    }

    private func addStationTitle() async {
        guard report.state == .playing, let url = await hubQueue.stationURL else { return }
        if station?.url != url || station.map({ $0.at.duration(to: .now) > Self.titleLifetime }) == true {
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
            try? await race({ for await _ in wake { return } }, { try await Task.sleep(for: .seconds(pause)) })
            // Events come in bursts.
            try? await Task.sleep(for: .milliseconds(20))
        }
    }

    private func pauseBeforeLooking(isAnswering: Bool) async -> Double {
        let (isDriving, isInCharge) = (await hubQueue.watch?.isResting == false, await hubQueue.isInCharge)
        let isMoving = report.state == .playing || report.state == .buffering
        guard isAnswering else { return isDriving ? 2 : 15 }
        // A video's position is kept even while nobody looks.
        guard isDriving || isWatched || !services.isServing || isMoving && report.track?.kind == .video else {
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
