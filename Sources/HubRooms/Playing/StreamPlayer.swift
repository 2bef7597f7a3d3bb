import HearthBase
import HearthNet
import HubCore
import MediaModel
import Synchronization

/// A group as a player: it decodes in the hub, and tells each room when to play each sample.
///
/// This file has the commands. `StreamPlayer+Reading.swift` fills the reel, and `StreamPlayer+Timing.swift` sends it.
actor StreamPlayer: GroupPlayer {
    /// What it needs of its group.
    protocol Owner: AnyObject, Sendable {
        /// Returns once the rooms that can play have been set as listeners. Throws if there is none.
        func summon() async throws
        func retireIfSpare() async
    }

    /// Places are on the reel.
    enum Motion: Equatable {
        case stopped
        /// For sound, or for a room.
        case waiting(at: Double)
        /// `origin` is when the reel's beginning is heard, and `from` the place at which the rooms were started.
        case running(origin: Double, from: Double)
        case paused(at: Double)
    }

    /// Why nothing more is being added to the reel.
    enum Ending: Equatable {
        case trackOver
        case failed(Failure)
    }

    private struct Ownership {
        weak var owner: (any Owner)?
    }

    static let features: Set<Feature> = [.play, .audio, .live, .seek, .gapless]

    let clock: any SoundClock
    let opener: any TrackOpener
    let fanout = Fanout()
    /// Ticks when there may be something to do, and when `report()` has changed.
    let wakes = Broadcast<Void>()
    nonisolated let changes = Broadcast<Void>()
    private let id: String
    private let address: @Sendable () -> IPv4Address
    private let ownership = Mutex(Ownership())

    var reel: Reel?
    var motion = Motion.stopped
    var next: Track?
    var ending: Ending?
    var reading: Task<Void, Never>?
    /// What the reading waits for while the reel is full.
    var space: Promise<Void>?
    /// True once the rooms have been told that the reel ends where it does.
    var isComplete = false
    /// Whether it has run dry in this track, and so gathers more before it goes on.
    var hasStalled = false
    var outcome: Ending?
    /// It does not start while the rooms are being called.
    var summonings = 0
    /// When the place at which the next track is started must be heard, because another player is playing it.
    var takeover: Microseconds?
    var pinnedOrigin: Double?

    /// - Parameter address: This machine's, at which it fetches what the hub serves.
    init(id: String, clock: any SoundClock, opener: any TrackOpener, address: @escaping @Sendable () -> IPv4Address) {
        self.id = id
        self.clock = clock
        self.opener = opener
        self.address = address
    }

    nonisolated var record: FacetRecord {
        var record = FacetRecord(
            id: "group:" + id, driver: "group", name: "Group", address: "\(address())", location: "", roles: [.player])
        record.model = "Group"
        record.features = Self.features
        return record
    }

    nonisolated func advice(lacking feature: Feature) -> String? {
        "It plays only sound. A room that has a screen shows pictures once it has left its group."
    }

    private var owner: (any Owner)? { ownership.withLock(\.owner) }

    nonisolated func belong(to owner: any Owner) { ownership.withLock { $0.owner = owner } }

    func set(_ listener: Fanout.Listener?, for room: String) {
        fanout.set(listener, for: room)
        wakes.send(())
    }

    func takeOver(at time: Microseconds?) { takeover = time }

    // MARK: Player

    func profile() async -> PlayerProfile { await opener.profile() }

    func report() -> PlayerReport {
        noteTime()
        let state: PlaybackState =
            switch motion {
            case .stopped: .stopped
            case .waiting: .buffering
            case .running: .playing
            case .paused: .paused
            }
        let position = motion == .stopped ? 0 : reel?.current.position(at: playhead) ?? 0
        var report = PlayerReport(
            state: state, track: reel?.current.track, position: (position * 1000).rounded() / 1000)
        report.next = next
        report.isFollowed = true
        report.reachedEnd = outcome == .trackOver
        if case .failed(let failure) = outcome {
            report.problem = failure.description
            report.blamesMedia = failure.kind != .system
        }
        // A player that has just been made knows nothing of how an earlier one ended.
        if reel == nil { report.reachedEnd = nil }
        return report
    }

    nonisolated func follow(changed: @escaping @Sendable () -> Void) async {
        for await _ in changes.subscribe(keeping: 1, startingWith: ()) { changed() }
    }

    func play(_ track: Track) async throws { try await play(track, from: 0) }

    func play(_ track: Track, from seconds: Double) async throws {
        next = nil
        load(track, from: seconds, as: .waiting(at: 0))
        pinnedOrigin = takeover.take().map(Double.init)
        do { try await summonRooms() } catch {
            stop()
            throw error
        }
    }

    func preload(_ track: Track?) {
        noteTime()
        guard exchange(&next, with: track) != track else { return }
        if reel?.following != nil {
            // The rooms have its beginning already, and can only drop all that they hold.
            reading.take()?.cancel()
            reel?.dropFollowing()
            ending = .trackOver
            isComplete = false
            if case .running = motion { move(to: .waiting(at: playhead)) }
        }
        wakes.send(())
    }

    func pause() {
        noteTime()
        if motion != .stopped { move(to: .paused(at: playhead)) }
    }

    func resume() async throws {
        guard let track = reel?.current.track else { throw Failure.nothingQueued }
        if motion == .stopped || track.kind == .radio && motion == .paused(at: playhead) {
            return try await play(track)
        }
        try await summonRooms()
        if case .paused(let place) = motion { move(to: .waiting(at: place)) }
    }

    func stop() {
        reading.take()?.cancel()
        reel = reel.map { Reel($0.current.track, from: 0) }
        next = nil
        outcome = nil
        move(to: .stopped)
    }

    func seek(to seconds: Double) throws {
        noteTime()
        guard let part = reel?.current, motion != .stopped else { throw Failure.nothingToSeek }
        guard part.canSeek else {
            throw Failure(.unsupported, "Its server does not let this track be sought.")
        }
        load(part.track, from: seconds, as: motion == .paused(at: playhead) ? .paused(at: 0) : .waiting(at: 0))
    }

    func retireIfSpare() async { await owner?.retireIfSpare() }

    private func load(_ track: Track, from seconds: Double, as motion: Motion) {
        reel = Reel(track, from: seconds)
        outcome = nil
        hasStalled = false
        pinnedOrigin = nil
        move(to: motion)
        read(track, from: seconds)
    }

    private func summonRooms() async throws {
        summonings += 1
        defer {
            summonings -= 1
            wakes.send(())
        }
        try await owner?.summon()
    }

    /// For any motion but running: the rooms drop what they were sent.
    func move(to new: Motion) {
        let goesOn = if case .waiting = new { true } else { false }
        fanout.withdraw(isOver: !goesOn)
        isComplete = false
        motion = new
        wakes.send(())
        changes.send(())
    }
}
