import HearthBase
import HubCore

extension Rooms {
    /// The ids of a room and of all that play along with it.
    package func ids(around room: String) async -> [String] {
        await groups().first { $0.members.contains { $0.id == room } }?.members.map(\.id) ?? [room]
    }

    /// The hub's groups, and the rooms that have grouping of their own, each in its group or alone.
    ///
    /// - Parameter includingLone: Whether every other room that could join a group is listed too, as a group of one.
    package func groups(includingLone: Bool = false) async -> [RoomGroup] {
        await devices.discovery.surveyUnlessServing()
        var own = await ownGroups()
        var groups: [RoomGroup] = []
        var passengers: [String: String] = [:]
        for members in hubGroups.table.groups.values where members.count > 1 {
            var described: [RoomGroup.Member] = []
            for member in members {
                described.append(await describe(member))
                guard let place = own.firstIndex(where: { $0.members.first?.id == member.id }) else { continue }
                for var passenger in own.remove(at: place).members.dropFirst() {
                    passenger.sync = .near
                    passenger.follows = member.id
                    passengers[passenger.id] = member.id
                    described.append(passenger)
                }
            }
            groups.append(RoomGroup(family: RoomGroup.hubFamily, members: described))
        }
        hubGroups.set(passengers: passengers)
        groups += own
        if includingLone {
            let listed = Set(groups.flatMap(\.members).map(\.id))
            for room in devices.all where room.isOnline && room.canJoinHubGroup && !listed.contains(room.id) {
                groups.append(RoomGroup(family: RoomGroup.hubFamily, members: [await describe(Member(room))]))
            }
        }
        return groups.sorted { $0.members[0].name < $1.members[0].name }
    }

    /// The groups that rooms keep by their own means. A room that is alone has the `sync` that it would have in the hub's.
    func ownGroups() async -> [RoomGroup] {
        let rooms = await devices.all.concurrentMap { device in
            let membership = await attempt("Asking \(device.name)") { try await device.offering(.group)?.membership() }
            return membership.flatMap { $0.group == nil ? nil : (device: device, membership: $0) }
        }.compactMap(\.self)
        return Dictionary(grouping: rooms, by: \.membership.group).values.map { rooms in
            let ordered = rooms.filter(\.membership.isLeader) + rooms.filter { !$0.membership.isLeader }
            let members = ordered.map { room, _ in
                var member = RoomGroup.Member(id: room.id, name: room.name, sync: rooms.count > 1 ? .exact : room.sync)
                if rooms.count == 1 { member.delay = services.delay(of: room.id) }
                return member
            }
            return RoomGroup(family: ordered[0].membership.family, members: members)
        }
    }

    func describe(_ member: Member) async -> RoomGroup.Member {
        let device = devices[member.id]
        var described = RoomGroup.Member(id: member.id, name: device?.name ?? member.name, sync: device?.sync ?? .near)
        described.delay = services.delay(of: member.id)
        described.side = member.side
        described.problem =
            device?.isOnline == true ? await hubGroups.problem(of: member.id)?.description : "It is not on the network."
        return described
    }
}
