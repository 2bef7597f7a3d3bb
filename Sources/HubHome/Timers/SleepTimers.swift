import FoundationEssentials
import HearthBase
import HearthStore
import HubControl
import HubCore
import HubRooms
import MediaModel
import Synchronization

/// A room's sleep timer, as the API gives it.
package struct SleepTimer: Codable, Equatable, Sendable {
    /// The device's id.
    package let device: String
    package let deviceName: String
    /// In seconds. Null if it waits for the end of the track.
    @Nullable package var remaining: Double?
}

/// It is frozen: a member is never renamed or removed, and a new one is optional.
struct SavedSleepTimer: Codable, Equatable {
    /// Both in seconds of the calendar. Without a deadline it waits for the end of the track.
    let setAt: Double
    let deadline: Double?
    /// While it fades: the volume that each room of the group gets back.
    var volumes: [String: Int]?
}

/// Fades rooms out, pauses them, and gives them their volume back.
package final class SleepTimers: Sendable {
    private static let longest = 24 * 3600.0

    private let core: Core
    private let playback: Playback
    private let rooms: Rooms
    private let watching: Watching
    private let turns = KeyedLock()
    private let running = Mutex<[String: Task<Void, Never>]>([:])

    init(core: Core, playback: Playback, rooms: Rooms, watching: Watching) {
        self.rooms = rooms
        self.core = core
        self.playback = playback
        self.watching = watching
    }

    package func all() throws -> [SleepTimer] {
        try saved().sorted { $0.key < $1.key }.map { id, timer in
            SleepTimer(
                device: id, deviceName: core.devices[id]?.name ?? "A room that has gone",
                remaining: timer.deadline.map { max(0, $0 - Self.now).rounded() })
        }
    }

    /// Sets a room's timer, in place of any that it has.
    ///
    /// - Parameter seconds: Nil for the end of the track, the episode or a book's chapter.
    package func set(_ wanted: String?, seconds: Double?) async throws -> [SleepTimer] {
        guard (1...Self.longest).contains(seconds ?? 1) else {
            throw Failure(.invalid, "A sleep timer lasts from 1 second to 24 hours.")
        }
        guard core.options.isServing else {
            throw Failure(.conflict, "A sleep timer needs a running hub.", hint: "Start one with `hearthcast serve`.")
        }
        let id = try await core.devices.resolve(wanted, as: .player).id
        if seconds == nil {
            let status = try await playback.status(id)
            guard status.state != .stopped, status.kind != .radio, status.duration != nil else {
                throw Failure(
                    .conflict, "\(status.deviceName) is playing nothing whose end is known.", hint: "Give a time.")
            }
        }
        try await turns.withLock(on: id) {
            try await stop(on: id)
            let timer = SavedSleepTimer(setAt: Self.now, deadline: seconds.map { Self.now + $0 })
            try save(timer, for: id)
            start(timer, on: id)
        }
        return try all()
    }

    package func cancel(_ wanted: String?) async throws -> [SleepTimer] {
        try await end(on: core.devices.known(wanted, as: .player).id)
        return try all()
    }

    func end(on id: String) async throws { try await turns.withLock(on: id) { try await stop(on: id) } }

    /// Takes up the saved timers, until cancelled. One that was fading knows the volume to go back to.
    @Sendable func run() async throws {
        for (id, timer) in try saved() {
            try await turns.withLock(on: id) { if running.withLock({ $0[id] == nil }) { start(timer, on: id) } }
        }
        await untilCancelled()
    }

    private func start(_ timer: SavedSleepTimer, on id: String) {
        let task = core.tasks.spawn { [self] in try await count(timer, on: id) }
        running.withLock { $0[id] = task }
    }

    private func stop(on id: String) async throws {
        let task = running.withLock { $0.removeValue(forKey: id) }
        task?.cancel()
        await task?.value
        guard let timer = try saved()[id] else { return }
        _ = await setVolumes(timer.volumes ?? [:])
        try save(nil, for: id)
    }

    private func count(_ given: SavedSleepTimer, on id: String) async throws {
        var timer = given
        var countdown = Countdown(setAt: timer.setAt, deadline: timer.deadline)
        var book: (uri: String?, breaks: [Double]) = (nil, [])
        while true {
            let status =
                timer.deadline == nil ? await attempt("Asking a player") { try await playback.status(id) } : nil
            if let status, status.uri != book.uri { book = (status.uri, await chapterStarts(on: status)) }
            try Task.checkCancellation()
            switch countdown.step(at: Self.now, status: status, breaks: book.breaks) {
            case .wait(let seconds):
                if let volumes = timer.volumes, await setVolumes(volumes) {
                    timer.volumes = nil
                    attempt("Saving a sleep timer") { try save(timer, for: id) }
                }
                try await Task.sleep(for: .seconds(seconds))
            case .fade(let share):
                if timer.volumes == nil {
                    timer.volumes = await volumes(around: id)
                    attempt("Saving a sleep timer") { try save(timer, for: id) }
                }
                _ = await setVolumes(timer.volumes?.mapValues { Int((Double($0) * share).rounded()) } ?? [:])
                try await Task.sleep(for: .milliseconds(500))
            case .sleep: return try await finish(timer, on: id, pausing: true)
            case .lapse: return try await finish(timer, on: id, pausing: false)
            }
        }
    }

    /// A room that does not answer is tried again for a while, or it would play on, or be silent in the morning.
    private func finish(_ timer: SavedSleepTimer, on id: String, pausing: Bool) async throws {
        var mustPause = pausing
        for _ in 0..<Int(Countdown.longestDelay / 5) {
            if mustPause { mustPause = await attempt("Pausing a player") { try await playback.silence(id) } == nil }
            // Some players still have sound in their buffers when they say that they have paused.
            if !mustPause, timer.volumes?.isEmpty == false { try await Task.sleep(for: .milliseconds(500)) }
            if await setVolumes(timer.volumes ?? [:]), !mustPause { break }
            try await Task.sleep(for: .seconds(5))
        }
        try Task.checkCancellation()
        try save(nil, for: id)
    }

    /// A film's chapters are no places to fall asleep at.
    private func chapterStarts(on status: PlayerStatus) async -> [Double] {
        guard status.kind == .audio else { return [] }
        return await attempt("Reading chapters") { try await watching.current(on: status.device) }?.chapters.map(
            \.start) ?? []
    }

    /// Those of the room and of all that play along with it.
    private func volumes(around id: String) async -> [String: Int] {
        let canGroup = core.devices[id].map { $0.standIn != nil || $0.offering(.group) != nil } ?? false
        let group = canGroup ? await rooms.ids(around: id) : [id]
        var volumes: [String: Int] = [:]
        for room in group {
            volumes[room] = await attempt("Asking for a volume") {
                try await playback.volume(room, level: nil, change: nil).volume
            }
        }
        return volumes
    }

    /// Returns whether every room took its level.
    private func setVolumes(_ levels: [String: Int]) async -> Bool {
        await Array(levels).concurrentMap { [playback] room, level in
            await attempt("Setting a volume") { try await playback.volume(room, level: level, change: nil) } != nil
        }.allSatisfy(\.self)
    }

    private func saved() throws -> [String: SavedSleepTimer] {
        let rows = try core.store.read { db in
            try db.rows("SELECT device, timer FROM sleep_timers") { ($0.text(0), $0.blob(1)) }
        }
        return try Dictionary(rows) { $1 }.mapValues { try JSON.decode(from: $0) }
    }

    private func save(_ timer: SavedSleepTimer?, for id: String) throws {
        try core.store.write { db in
            try db.run("DELETE FROM sleep_timers WHERE device = ?", id)
            if let timer { try db.run("INSERT INTO sleep_timers VALUES (?, ?)", id, JSON.encode(timer)) }
        }
        core.events.send(.sleepTimersChanged)
    }

    private static var now: Double { Date.now.timeIntervalSince1970 }
}
