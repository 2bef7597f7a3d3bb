import FoundationEssentials
import HearthBase
import HearthStore
import HubControl
import HubCore
import MediaModel

/// An alarm, as the API gives it.
package struct Alarm: Codable, Sendable {
    package let id: Int
    /// Such as `07:30`, on the hub's clock.
    package let time: String
    /// That clock's zone, such as `CET`.
    package let zone: String
    /// With none it rings once, and is then switched off.
    package let days: [Weekday]
    /// The device's id.
    package let device: String
    package let deviceName: String
    /// Without one, the room keeps its own.
    package let volume: Int?
    /// Without it, the built-in sound plays.
    package let sound: Pick?
    package let enabled: Bool
    package let next: Date?
    /// What went wrong when it was last due.
    package let problem: String?
}

/// What to set of an alarm. A new one needs a time.
package struct AlarmChange: Sendable {
    package enum Sound: Sendable { case builtIn, wish(Wish) }

    package var time: String?
    package var days: [Weekday]?
    package var device: String?
    package var volume: Int?
    package var sound: Sound?
    package var isEnabled: Bool?

    package init() {}
}

/// It is frozen: a member is never renamed or removed, and a new one is optional.
struct SavedAlarm: Codable, Equatable {
    /// Since midnight.
    var minutes: Int
    var days: [String]
    var device: String
    var volume: Int?
    var pick: SavedPick?
    var isEnabled: Bool
    /// When it was last set or due, in seconds since 1970. It rings only for later times.
    var since: Int
    var problem: String?
}

extension SavedAlarm {
    enum Turn: Equatable { case wait(until: Int), ring, missed }

    /// After the hub was off or asleep for longer, ringing would only startle.
    private static let longestDelay = 600

    var time: AlarmTime { AlarmTime(minutes: minutes, days: days.compactMap(Weekday.init)) }

    /// Nil while it is off.
    func turn(at now: Int, offset: (Int) -> Int = LocalZone.offset) -> Turn? {
        // A clock that was a little fast must not make it ring twice, nor one that was years ahead never.
        let since = since > now + 86_400 ? now - Self.longestDelay : since
        guard isEnabled, let first = time.next(after: since, offset: offset) else { return nil }
        if first > now { return .wait(until: first) }
        let latest = time.next(after: max(since, now - Self.longestDelay), offset: offset)
        return latest.map { $0 <= now && (!days.isEmpty || $0 == first) } == true ? .ring : .missed
    }
}

/// Keeps the alarms, and has each rung when it is due.
package final class Alarms: Sendable {
    private static let most = 100
    /// The clock may be set, or the machine sleep, during a wait.
    private static let longestWait = 20

    private let core: Core
    private let bell: Bell
    private let changes = Broadcast<Void>()

    init(core: Core, bell: Bell) {
        self.core = core
        self.bell = bell
    }

    /// By their times of day.
    package func all(for namer: Provenance) throws -> [Alarm] {
        try saved().sorted { ($0.value.minutes, $0.key) < ($1.value.minutes, $1.key) }.map {
            try shown($1, id: $0, to: namer)
        }
    }

    package func add(_ change: AlarmChange, for namer: Provenance) async throws -> Alarm {
        guard change.time != nil else { throw Failure(.invalid, "An alarm needs a time.") }
        guard try saved().count < Self.most else {
            throw Failure(.limit, "At most \(Self.most) alarms are kept.", hint: "Remove one first.")
        }
        var change = change
        change.device = try await core.devices.known(change.device, as: .player).id
        var alarm = SavedAlarm(minutes: 0, days: [], device: "", isEnabled: true, since: 0)
        try await edit(for: change, namer)(&alarm)
        let id = try core.store.write { [alarm] db in
            try db.run("INSERT INTO alarms (alarm) VALUES (?)", JSON.encode(alarm))
            return db.lastInsertedID
        }
        announce()
        return try shown(alarm, id: id, to: namer)
    }

    package func change(_ id: Int, _ change: AlarmChange, for namer: Provenance) async throws -> Alarm {
        try shown(update(id, by: await edit(for: change, namer)), id: id, to: namer)
    }

    package func remove(_ id: Int, for namer: Provenance) throws -> Alarm {
        guard let alarm = try saved()[id] else { throw Self.missing(id) }
        _ = try core.store.write { try $0.run("DELETE FROM alarms WHERE id = ?", id) }
        announce()
        return try shown(alarm, id: id, to: namer)
    }

    func removeAll(of device: String) throws {
        for (id, alarm) in try saved() where alarm.device == device { _ = try remove(id, for: .network) }
    }

    /// Rings the alarms until cancelled.
    @Sendable func run() async throws {
        // A full disk must neither silence an alarm nor make it ring again and again.
        var handled: [Int: Int] = [:]
        while !Task.isCancelled {
            let changed = changes.subscribe(keeping: 1)
            let now = Self.now
            var wake = now + Self.longestWait
            var hasAny = false
            for (id, var alarm) in try saved() {
                alarm.since = handled[id].map { $0 > now + 86_400 ? alarm.since : max($0, alarm.since) } ?? alarm.since
                guard let turn = alarm.turn(at: now) else { continue }
                hasAny = true
                if case .wait(let due) = turn {
                    wake = min(wake, due)
                    continue
                }
                handled[id] = now
                attempt("Saving an alarm") {
                    try update(id) {
                        $0.since = now
                        $0.isEnabled = $0.isEnabled && !$0.days.isEmpty
                        $0.problem = turn == .missed ? "It did not ring, since the hub was not running." : nil
                    }
                }
                if turn == .ring { core.tasks.spawn { [alarm] in try await self.ring(alarm, id: id) } }
            }
            let pause = hasAny ? max(0.05, Double(wake) - Date.now.timeIntervalSince1970) : 86_400
            await changed.waitForNext(atMost: .seconds(pause))
        }
    }

    private func ring(_ alarm: SavedAlarm, id: Int) async throws {
        guard let problem = try await bell.ring(alarm) else { return }
        Log.note("The alarm for \(alarm.time.text): \(problem)")
        try update(id) { $0.problem = problem }
    }

    /// Checks and looks up all that a change names, so that it is made wholly or not at all.
    private func edit(for change: AlarmChange, _ namer: Provenance) async throws -> (inout SavedAlarm) -> Void {
        try Playback.check(level: change.volume, change: nil)
        let minutes = try change.time.map(AlarmTime.minutes)
        let device = change.device == nil ? nil : try await core.devices.known(change.device, as: .player)
        if let device, !device.isSaved {
            throw Failure(
                .unsupported, "\(device.name) is a player only for now, so it cannot keep an alarm.",
                hint: "Choose another room.")
        }
        var pick: SavedPick?
        if case .wish(let wish) = change.sound { pick = try await bell.jukebox.lastingPick(for: wish, for: namer) }
        return { alarm in
            alarm.minutes = minutes ?? alarm.minutes
            alarm.days = change.days.map { Weekday.allCases.filter($0.contains).map(\.rawValue) } ?? alarm.days
            alarm.device = device?.id ?? alarm.device
            alarm.volume = change.volume ?? alarm.volume
            if change.sound != nil { alarm.pick = pick }
            // Whoever sets a time means it to ring.
            alarm.isEnabled = change.isEnabled ?? (alarm.isEnabled || minutes != nil)
            alarm.since = Self.now
            alarm.problem = nil
        }
    }

    @discardableResult
    private func update(_ id: Int, by edit: (inout SavedAlarm) -> Void) throws -> SavedAlarm {
        let alarm = try core.store.write { db in
            guard let text = try db.row("SELECT alarm FROM alarms WHERE id = ?", id, decode: { $0.blob(0) }) else {
                throw Self.missing(id)
            }
            var alarm: SavedAlarm = try JSON.decode(from: text)
            edit(&alarm)
            try db.run("UPDATE alarms SET alarm = ? WHERE id = ?", JSON.encode(alarm), id)
            return alarm
        }
        announce()
        return alarm
    }

    private func shown(_ alarm: SavedAlarm, id: Int, to namer: Provenance) throws -> Alarm {
        let playback = bell.jukebox.playback
        let next = alarm.isEnabled ? alarm.time.next(after: Self.now) : nil
        let stations = try playback.stations.all()
        var pick = alarm.pick
        if pick?.isOpen(to: namer) == false { pick?.url = nil }
        return Alarm(
            id: id, time: alarm.time.text, zone: LocalZone.name(at: next ?? Self.now), days: alarm.time.days,
            device: alarm.device, deviceName: core.devices[alarm.device]?.name ?? "A room that has gone",
            volume: alarm.volume,
            sound: pick?.shown(id: nil, stations: stations, pictures: playback.artwork),
            enabled: alarm.isEnabled, next: next.map { Date(timeIntervalSince1970: Double($0)) }, problem: alarm.problem
        )
    }

    private func saved() throws -> [Int: SavedAlarm] {
        let rows = try core.store.read { try $0.rows("SELECT id, alarm FROM alarms") { ($0.int(0), $0.blob(1)) } }
        return try Dictionary(rows) { $1 }.mapValues { try JSON.decode(from: $0) }
    }

    private func announce() {
        changes.send(())
        core.events.send(.alarmsChanged)
    }

    private static func missing(_ id: Int) -> Failure {
        Failure(.notFound, "There is no alarm \(id).", hint: "`hearthcast alarm` lists them.")
    }

    private static var now: Int { Int(clamping: Date.now.timeIntervalSince1970) }
}
