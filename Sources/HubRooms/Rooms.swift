import HearthBase
import HearthStore
import HubControl
import HubCore
import HubLive
import MediaModel

/// Groups rooms. Those of one make use their own means, and the hub plays to any others itself.
package final class Rooms: Sendable {
    package static let delayRange = -2000...2000

    let services: RoomServices
    let hubGroups: HubGroups

    package init(_ core: Core, playback: Playback, outlets: SoundOutlets, decoding: PlayerOptions) throws {
        services = RoomServices(
            core: core, playback: playback, outlets: outlets, opener: DecodingOpener(options: decoding))
        hubGroups = try HubGroups(services)
        hubGroups.serve(self)
    }

    var devices: Devices { services.devices }

    /// Looks after the hub's groups until cancelled.
    @Sendable package func run() async { await hubGroups.run() }

    package func join(_ wanted: String?, leader name: String) async throws -> [RoomGroup] {
        let leader = try await devices.resolve(name, as: .player)
        try await devices.using(wanted, as: .player) { try await join($0, leader: leader) }
        return await announceGroups()
    }

    /// The room need not answer, if it is one of the hub's groups that it leaves.
    package func leave(_ wanted: String?) async throws -> [RoomGroup] {
        if let absent = absentMember(wanted) {
            try await hubGroups.leave(absent)
        } else {
            try await devices.using(wanted, as: .player) { try await leave($0) }
        }
        return await announceGroups()
    }

    /// Makes two rooms a stereo pair, in the left one's group.
    package func pair(left: String, right wanted: String?) async throws -> [RoomGroup] {
        let leader = try await devices.resolve(left, as: .player)
        try await devices.using(wanted, as: .player) { room in
            try await join(room, leader: leader, byOwnMeans: false)
            try await hubGroups.set(.left, of: leader.id)
            try await hubGroups.set(.right, of: room.id)
        }
        return await announceGroups()
    }

    /// Changes what is given of how a room plays in the hub's groups, and returns how that stands.
    package func trim(_ wanted: String?, delay: Int?, side: Side?) async throws -> RoomGroup.Member {
        guard Self.delayRange.contains(delay ?? 0) else {
            throw Failure(.invalid, "A delay runs from -2,000 to 2,000 milliseconds.")
        }
        let room = try await devices.known(wanted, as: .player)
        try Self.checkGroupable(room)
        if let carrier = hubGroups.table.passengers[room.id].flatMap({ devices[$0] }) {
            throw Failure(.conflict, "\(room.name) plays what \(carrier.name) does.", hint: "Trim that room instead.")
        }
        guard side == nil || hubGroups.table.mates(of: room.id).count > 1 else {
            throw Failure(
                .conflict, "\(room.name) is in no group that the hub plays to.",
                hint: "Make a stereo pair with `hearthcast group pair LEFT RIGHT`.")
        }
        if let side { try await hubGroups.set(side, of: room.id) }
        if let delay { try await hubGroups.setDelay(delay, of: room.id) }
        if delay != nil || side != nil { await announce() }
        return await describe(hubGroups.table.mates(of: room.id).first { $0.id == room.id } ?? Member(room))
    }

    package func forget(_ device: Device) async throws { try await hubGroups.forget(device.id) }

    private func join(_ room: Device, leader named: Device, byOwnMeans: Bool = true) async throws {
        guard room.id != named.id else {
            throw Failure(.conflict, "A room cannot follow itself.", hint: "Name another with -d.")
        }
        for device in [room, named] { try Self.checkGroupable(device) }
        let own = try await room.offering(.group)?.membership()
        if byOwnMeans, let own, let kin = await kin(of: own, around: named, except: room) {
            try await release(room)
            return try await room.require(.group).join(kin)
        }
        guard services.core.options.isServing else {
            throw Failure(
                .unsupported, "Only a running hub can play to rooms of different makes together.",
                hint: "Start `hearthcast serve`, and try again.")
        }
        var leader = try await ownLeader(of: named)
        if leader.id == room.id || own?.isLeader == false {
            try await room.offering(.group)?.leave()
            _ = await groups()
            if leader.id == room.id { leader = named }
        }
        try await hubGroups.join(room, leader: leader)
    }

    private func leave(_ room: Device) async throws {
        if room.offering(.group) == nil { try Self.checkGroupable(room) }
        guard hubGroups.table.mates(of: room.id).count > 1 else {
            try await room.offering(.group)?.leave()
            return
        }
        try await release(room)
    }

    /// Takes a room out of the hub's group. Those that followed it there by their own means stay.
    private func release(_ room: Device) async throws {
        let table = hubGroups.table
        guard let mate = table.mates(of: room.id).first(where: { $0.id != room.id }) else { return }
        try await hubGroups.leave(room.id)
        let passengers = table.passengers.filter { $0.value == room.id }.keys.sorted()
        guard !passengers.isEmpty else { return }
        try await room.offering(.group)?.leave()
        _ = await groups()
        for id in passengers {
            guard let passenger = devices[id], let leader = devices[mate.id] else { continue }
            try await join(passenger, leader: leader)
        }
    }

    /// A room of the same make that plays what `leader` does, and that can be followed.
    private func kin(of own: Membership, around leader: Device, except room: Device) async -> (any Room)? {
        let mates = hubGroups.table.mates(of: leader.id).compactMap { devices[$0.id] }
        for candidate in ([leader] + mates).filter({ $0.id != room.id }).compactMap({ $0.offering(.group) }) {
            let theirs = await attempt("Asking \(candidate.record.name)", candidate.membership)
            // The one that was named says for itself why it cannot be reached.
            if theirs == nil, mates.isEmpty { return candidate }
            if theirs?.family == own.family, theirs?.group != nil { return candidate }
        }
        return nil
    }

    /// The room that a room follows by its own means, or itself.
    private func ownLeader(of room: Device) async throws -> Device {
        guard try await room.offering(.group)?.membership().isLeader == false else { return room }
        let group = await ownGroups().first { $0.members.contains { $0.id == room.id } }
        return group?.members.first.flatMap { devices[$0.id] } ?? room
    }

    private func absentMember(_ wanted: String?) -> String? {
        guard let name = wanted?.trimmed.folded else { return nil }
        let absent = hubGroups.table.groups.values.filter { $0.count > 1 }.joined().filter {
            devices[$0.id]?.isOnline != true
        }
        return absent.first { $0.id == name || (devices[$0.id]?.name ?? $0.name).folded == name }?.id
    }

    private static func checkGroupable(_ device: Device) throws {
        guard !device.canJoinHubGroup, device.offering(.group) == nil else { return }
        throw Failure.cannot(.group, device: device.name)
    }

    private func announceGroups() async -> [RoomGroup] {
        let groups = await groups()
        services.core.events.send(.groups(groups))
        return groups
    }
}

extension Rooms: Group.Registry {
    func dismiss(_ room: String) async throws {
        try await hubGroups.leave(room)
        await announce()
    }

    func retireIfSpare(_ group: Group, onlyIfStopped: Bool) async {
        await hubGroups.retireIfSpare(group, onlyIfStopped: onlyIfStopped)
    }

    func announce() async { _ = await announceGroups() }

    func setVolume(_ level: Int, around room: String) async throws {
        _ = try await volume(room, level: level, change: nil)
    }
}

extension Member {
    init(_ device: Device) { self.init(id: device.id, name: device.name) }
}
