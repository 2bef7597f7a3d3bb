import HearthNet

/// Which Sonos rooms play together.
package struct SonosTopology: Equatable, Sendable {
    package struct Member: Equatable, Sendable {
        /// The speaker's UDN without `uuid:`.
        package let uid: String
        package let room: String
        package let location: String
    }

    package struct Group: Equatable, Sendable {
        /// The speaker that holds the queue and takes the transport commands.
        package let coordinator: Member
        /// The rooms, the coordinator's first. Bridges, satellites and the second speaker of a pair are not rooms.
        package let members: [Member]
    }

    package let groups: [Group]

    /// Reads the value of `ZoneGroupState`, with or without the outer element that firmware 10.1 added.
    package init(parsing text: String) throws(XMLError) {
        let list = try XMLElement.parse(text).descendant("ZoneGroups")
        groups = (list?.children("ZoneGroup") ?? []).compactMap { group in
            let speakers = group.children("ZoneGroupMember")
            let uid = group[attribute: "Coordinator"]
            let rooms = speakers.filter { $0[attribute: "Invisible"] != "1" && $0[attribute: "IsZoneBridge"] != "1" }
                .compactMap(Self.member)
            guard !rooms.isEmpty, let leader = speakers.compactMap(Self.member).first(where: { $0.uid == uid })
            else { return nil }
            return Group(coordinator: leader, members: rooms.filter { $0 == leader } + rooms.filter { $0 != leader })
        }
    }

    /// The group of a room. Nil for a speaker that is not a room of its own.
    package func group(of uid: String) -> Group? { groups.first { $0.members.contains { $0.uid == uid } } }

    private static func member(_ element: XMLElement) -> Member? {
        guard let uid = element[attribute: "UUID"], let location = element[attribute: "Location"] else { return nil }
        return Member(uid: uid, room: element[attribute: "ZoneName"] ?? uid, location: location)
    }
}
