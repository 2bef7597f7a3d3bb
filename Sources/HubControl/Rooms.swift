import HearthBase
import HubCore

/// Groups rooms of one make, and chooses their sources.
package struct Rooms: Sendable {
    let core: Core
    let volumeTurns: KeyedLock

    package func groups() async -> [RoomGroup] {
        if !core.options.isServing { await core.devices.discovery.survey() }
        let rooms = await core.devices.all.concurrentMap { device in
            let membership = await attempt("Asking \(device.name)") { try await device.offering(.group)?.membership() }
            return membership.flatMap { $0.group == nil ? nil : (device: device, membership: $0) }
        }.compactMap(\.self)
        return Dictionary(grouping: rooms, by: \.membership.group).values.map { rooms in
            let ordered = rooms.filter(\.membership.isLeader) + rooms.filter { !$0.membership.isLeader }
            return RoomGroup(
                family: ordered[0].membership.family,
                members: ordered.map { RoomGroup.Member($0.device) })
        }.sorted { $0.members[0].name < $1.members[0].name }
    }

    package func join(_ wanted: String?, leader name: String) async throws -> [RoomGroup] {
        let leader = try await core.devices.resolve(name, as: .player)
        try await using(wanted, .group) { room, device in
            guard device.id != leader.id else {
                throw Failure(.conflict, "A room cannot follow itself.", hint: "Name another with -d.")
            }
            try await room.join(leader.require(.group))
        }
        return await announceGroups()
    }

    package func leave(_ wanted: String?) async throws -> [RoomGroup] {
        try await using(wanted, .group) { room, _ in try await room.leave() }
        return await announceGroups()
    }

    /// Sets or changes the level of a room's whole group, keeping the rooms' differences, and returns the level.
    package func volume(_ wanted: String?, level: Int?, change: Int?) async throws -> Int? {
        try await core.devices.using(wanted, as: .player) { device in
            // Any of a group's rooms may be named, so they take turns by the group.
            let group = await attempt("Asking \(device.name)") { try await device.offering(.group)?.membership().group }
            return try await volumeTurns.withLock(on: "group \(group ?? device.id)") {
                try await volume(of: device, level: level, change: change)
            }
        }
    }

    private func volume(of device: Device, level: Int?, change: Int?) async throws -> Int? {
        func target(from now: Int) -> Int? {
            (level ?? change.map { min(max(now, 0), 100) + $0 }).map { min(max($0, 0), 100) }
        }
        if let control = device.offering(.groupVolume) {
            let now = try await control.groupVolume()
            guard let target = target(from: now) else { return now }
            try await control.setGroupVolume(target)
            return await settled(control.groupVolume) { $0 != now || target == now } ?? target
        }
        let ids =
            await groups().first { $0.members.contains { $0.id == device.id } }?.members.map(\.id) ?? [device.id]
        var members: [(id: String, control: any VolumeControl, level: Int)] = []
        for id in ids {
            guard let control = core.devices[id]?.offering(.volume), let level = try await control.loudness().level
            else { continue }
            members.append((id, control, level))
        }
        guard !members.isEmpty else { return nil }
        let now = members.map(\.level).reduce(0, +) / members.count
        guard let target = target(from: now) else { return now }
        for member in members { try await step(member.control, of: member.id, by: target == 0 ? -100 : target - now) }
        return target
    }

    /// Takes its turn with the room's own volume commands, and waits until the room reports the new level.
    private func step(_ control: any VolumeControl, of id: String, by change: Int) async throws {
        try await volumeTurns.withLock(on: id) {
            guard let former = try await control.loudness().level else { return }
            let level = min(max(former + change, 0), 100)
            try await control.setVolume(level)
            _ = await settled(control.loudness) { $0.level != former || level == former }
        }
    }

    /// Chooses a source and goes into or out of standby, as far as asked, and returns how things stand.
    package func sources(_ wanted: String?, select name: String? = nil, standby: Bool? = nil) async throws -> SourceList
    {
        try await using(wanted, .sources) { selector, _ in
            if let name {
                try await selector.select(
                    source: selector.sources().names.one(called: name, what: "source", listedBy: "source") { $0 })
            }
            if let standby { try await selector.setStandby(standby) }
            return try await selector.sources()
        }
    }

    private func announceGroups() async -> [RoomGroup] {
        let groups = await groups()
        core.events.send(.groups(groups))
        return groups
    }

    private func using<Interface, Value>(
        _ wanted: String?, _ capability: Capability<Interface>, work: (Interface, Device) async throws -> Value
    ) async throws -> Value {
        try await core.devices.using(wanted, as: .player) { device in
            try await work(device.require(capability), device)
        }
    }
}
