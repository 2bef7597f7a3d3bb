import HearthBase
import HubCore
import MediaModel

/// A room's place in one of the hub's groups.
struct Member: Equatable, Sendable {
    /// The device's.
    let id: String
    /// For when the device is not listed, as a tab that has been closed is not.
    let name: String
    var side = Side.both
}

/// A group as it is saved. It is frozen: a member is never renamed or removed, and a new one is optional.
struct SavedGroup: Codable, Equatable {
    struct Room: Codable, Equatable {
        let id: String
        let name: String
        let side: String
    }

    let id: String
    let rooms: [Room]
}

/// Which rooms the hub plays to together. The first of a group is its leader. It does no input or output.
struct GroupTable: Equatable {
    /// By the group's id. A room that the hub decodes for is a group even when it is alone.
    private(set) var groups: [String: [Member]] = [:]
    /// Rooms that follow one of a group's rooms by their own means, each with the room that it follows.
    var passengers: [String: String] = [:]

    init(_ saved: [SavedGroup] = []) {
        for group in saved where !group.rooms.isEmpty {
            groups[group.id] = group.rooms.map {
                Member(id: $0.id, name: $0.name, side: Side(rawValue: $0.side) ?? .both)
            }
        }
    }

    var saved: [SavedGroup] {
        groups.filter { $0.value.count > 1 }.sorted { $0.key < $1.key }.map { id, members in
            SavedGroup(id: id, rooms: members.map { SavedGroup.Room(id: $0.id, name: $0.name, side: $0.side.rawValue) })
        }
    }

    func groupID(of room: String) -> String? { groups.first { $0.value.contains { $0.id == room } }?.key }

    /// Those of the room's group, itself among them. Empty if it is in none.
    func mates(of room: String) -> [Member] { groupID(of: room).flatMap { groups[$0] } ?? [] }

    /// Takes a room out of any other group, and puts it last in this one.
    mutating func add(_ member: Member, to group: String) {
        remove(member.id)
        groups[group, default: []].append(member)
    }

    mutating func remove(_ room: String) {
        guard let id = groupID(of: room), var members = groups[id] else { return }
        let side = members.first { $0.id == room }?.side
        members.removeAll { $0.id == room }
        // Half of a stereo pair plays both sides again.
        if side != .both, !members.contains(where: { $0.side == side }) {
            for place in members.indices { members[place].side = .both }
        }
        if members.count == 1 { members[0].side = .both }
        groups[id] = members.isEmpty ? nil : members
    }

    mutating func makeLeader(_ room: String) {
        guard let id = groupID(of: room), let members = groups[id] else { return }
        groups[id] = members.filter { $0.id == room } + members.filter { $0.id != room }
    }

    mutating func set(_ side: Side, of room: String) {
        guard let id = groupID(of: room), let place = groups[id]?.firstIndex(where: { $0.id == room }) else { return }
        groups[id]?[place].side = side
    }
}
