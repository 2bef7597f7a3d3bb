import HearthBase
import HubControl
import HubCore
import MediaModel
import Synchronization

/// The groups that the hub plays to itself, whatever their rooms' makes.
final class HubGroups: Sendable {
    private struct State {
        var table: GroupTable
        var running: [String: Group] = [:]
    }

    private static let key = "groups"
    /// A room that is no longer listed, such as a tab that was closed, keeps its place for this long.
    private static let unlistedGrace = Duration.seconds(3600)

    private let services: RoomServices
    private let state: Mutex<State>
    private let turns = AsyncLock(patience: .seconds(30))
    private let registry = Mutex<(any Group.Registry)?>(nil)

    /// A lone command cannot keep a group playing, so it takes each room alone.
    init(_ services: RoomServices) throws {
        self.services = services
        let saved: [SavedGroup]? =
            services.core.options.isServing ? try services.core.settings.json(for: Self.key) : nil
        state = Mutex(State(table: GroupTable(saved ?? [])))
    }

    var table: GroupTable { state.withLock(\.table) }

    func serve(_ registry: any Group.Registry) {
        self.registry.withLock { $0 = registry }
        services.devices.chooseStandIns { [weak self] in self?.standIn(for: $0, records: $1) }
    }

    private func standIn(for room: String, records: [FacetRecord]) -> StandIn? {
        let features = Set(records.flatMap(\.features))
        let takesOnlySamples =
            features.contains(.sync) && !features.contains(.play) && !records.contains(where: \.isTransient)
        return state.withLock { state in
            if takesOnlySamples, state.table.groupID(of: room) == nil {
                state.table.add(Member(id: room, name: records.first?.name ?? room), to: Self.freshID)
            }
            guard let id = state.table.groupID(of: state.table.passengers[room] ?? room),
                let leader = state.table.groups[id]?.first, let group = group(id, in: &state)
            else { return nil }
            let isSpare = state.table.groups[id]?.count == 1 && features.contains(.play)
            return StandIn(player: group.player, leaderID: leader.id, isSpare: isSpare)
        }
    }

    private static var freshID: String { [UInt8].random(count: 8).hex }

    private func group(_ id: String, in state: inout State) -> Group? {
        if let known = state.running[id] { return known }
        guard let registry = registry.withLock({ $0 }) else { return nil }
        let made = Group(id: id, services: services, registry: registry) { [weak self] in self?.table.groups[id] ?? [] }
        state.running[id] = made
        services.core.tasks.spawn { await made.reseat() }
        return made
    }

    private func group(of room: String) -> Group? {
        state.withLock { state in state.table.groupID(of: room).flatMap { group($0, in: &state) } }
    }

    func problem(of room: String) async -> Failure? { await group(of: room)?.seats[room]?.standing.problem }

    // MARK: Changes

    func join(_ room: Device, leader: Device) async throws {
        try await turns.withLock {
            guard !table.mates(of: leader.id).contains(where: { $0.id == room.id }) else { return }
            if table.groupID(of: leader.id) == nil { try await found(ledBy: leader) }
            try await takeOut(room.id)
            guard let group = group(of: leader.id), let room = services.devices[room.id] else { return }
            try await services.playback.setAside(room) {
                try change { $0.add(Member(room), to: group.id) }
            }
            await settle()
            do { try await group.welcome(room.id) } catch {
                try await takeOut(room.id)
                throw error
            }
        }
    }

    func leave(_ room: String) async throws { try await turns.withLock { try await takeOut(room) } }

    func set(_ side: Side, of room: String) async throws {
        try await turns.withLock {
            try change { $0.set(side, of: room) }
            await settle()
        }
    }

    func setDelay(_ milliseconds: Int, of room: String) async throws {
        try services.setDelay(milliseconds, of: room)
        await group(of: room)?.reseat()
    }

    func forget(_ room: String) async throws {
        try await turns.withLock {
            try await takeOut(room)
            try change { $0.remove(room) }
            await settle()
        }
        try services.setDelay(0, of: room)
    }

    func set(passengers: [String: String]) {
        let former = state.withLock { exchange(&$0.table.passengers, with: passengers) }
        let changed = Set(former.keys).union(passengers.keys).filter { former[$0] != passengers[$0] }
        if !changed.isEmpty { services.devices.noteStandInChange(of: Array(changed)) }
    }

    /// The last room of a group plays on through the hub, so that it hears nothing of the others' leaving. This gives it
    /// back to its own player.
    func retireIfSpare(_ group: Group, onlyIfStopped: Bool) async {
        func spareRoom() -> Device? {
            guard let members = table.groups[group.id], members.count == 1 else { return nil }
            return services.devices[members[0].id].flatMap { $0.alone.offering(.play) == nil ? nil : $0 }
        }
        guard spareRoom() != nil else { return }
        await attempt("Giving a room its queue back") {
            try await turns.withLock {
                guard let room = spareRoom() else { return }
                if onlyIfStopped, await group.player.report().state != .stopped { return }
                _ = try await services.playback.send(.stop, to: room.id)
                await group.restAll()
                try await services.playback.handOver(room) { try change { $0.remove(room.id) } }
                await settle()
            }
        }
    }

    /// Keeps each group with a leader that is listed, and drops rooms that have long been gone, until cancelled.
    func run() async {
        var unlistedSince: [String: ContinuousClock.Instant] = [:]
        while !Task.isCancelled {
            let changes = services.devices.laterChanges()
            let unlisted = table.groups.values.joined().map(\.id).filter { services.devices[$0] == nil }
            unlistedSince = Dictionary(unlisted.map { ($0, unlistedSince[$0] ?? .now) }) { $1 }
            for (room, since) in unlistedSince {
                await attempt("Regrouping") {
                    let isOver = since + Self.unlistedGrace <= .now || table.mates(of: room).count == 1
                    if isOver { return try await forget(room) }
                    try await turns.withLock { try await passLead(from: room) }
                }
            }
            await changes.waitForNext(atMost: unlisted.isEmpty ? .seconds(86_400) : Self.unlistedGrace)
        }
    }

    /// Makes a group of a room that has been playing by itself.
    private func found(ledBy leader: Device) async throws {
        let id = Self.freshID
        guard let group = state.withLock({ group(id, in: &$0) }) else { return }
        let clock = services.core.options.soundClock
        do {
            try await services.playback.handOver(leader) { report in
                // A paused track is started and paused again, which must be over before it is heard.
                if report.state == .paused { await group.player.takeOver(at: clock.now + Microseconds(seconds: 2)) }
                guard report.state == .playing, report.track?.kind == .audio, leader.offering(.sync) != nil,
                    let origin = await Self.origin(of: leader, by: clock)
                else { return nil }
                let now = clock.now
                await group.player.takeOver(at: now)
                return (now - origin).asSeconds
            } by: {
                try change { $0.add(Member(leader), to: id) }
            }
        } catch {
            await settle()
            throw error
        }
        await group.player.takeOver(at: nil)
    }

    /// When a room's own player began the track that it is playing, if it can tell that exactly. Of a few answers, the
    /// quickest counts.
    private static func origin(of room: Device, by clock: any SoundClock) async -> Microseconds? {
        var answers: [(delay: Microseconds, origin: Microseconds)] = []
        for case let player as any ExactlyPlaced in room.facets {
            for _ in 1...4 {
                let asked = clock.now
                guard let position = await attempt("Asking \(room.name)", player.exactPosition) else { break }
                let delay = clock.now - asked
                answers.append((delay, asked + delay / 2 - Microseconds(seconds: position)))
            }
        }
        return answers.min { $0.delay < $1.delay }?.origin
    }

    /// Takes a room out of a group that it shares with others.
    private func takeOut(_ room: String) async throws {
        guard table.mates(of: room).count > 1 else { return }
        try await passLead(from: room)
        try change { $0.remove(room) }
        await settle()
    }

    private func passLead(from room: String) async throws {
        let members = table.mates(of: room)
        let others = members.dropFirst().compactMap { services.devices[$0.id] }
        guard members.first?.id == room, let heir = others.first(where: \.isOnline) ?? others.first else { return }
        try await services.playback.passQueue(of: room, to: heir) { try change { $0.makeLeader(heir.id) } }
        await settle()
    }

    /// Saves a change, and only then makes it. The groups themselves follow at `settle`.
    private func change(_ edit: (inout GroupTable) -> Void) throws {
        let before = table
        var planned = before
        edit(&planned)
        if planned.saved != before.saved { try services.core.settings.setJSON(planned.saved, for: Self.key) }
        state.withLock { edit(&$0.table) }
        let touched = Set(before.groups.keys).union(planned.groups.keys).filter {
            before.groups[$0] != planned.groups[$0]
        }
        let rooms = touched.flatMap { (before.groups[$0] ?? []) + (planned.groups[$0] ?? []) }.map(\.id)
        services.devices.noteStandInChange(of: Array(Set(rooms).union(before.passengers.keys)))
    }

    private func settle() async {
        let (ended, kept) = state.withLock { state in
            let ended = state.running.filter { state.table.groups[$0.key] == nil }
            for id in ended.keys { state.running[id] = nil }
            return (Array(ended.values), Array(state.running.values))
        }
        for group in ended { await group.close() }
        for group in kept { await group.reseat() }
    }
}
