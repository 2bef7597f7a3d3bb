import HearthBase
import HubCore
import WebAPI

extension Command {
    static let rooms = [listGroups, joinGroup, leaveGroup, groupVolume, source, standby]

    private static let listGroups = Command(
        "group", summary: "List the Sonos and OpenHome groups; join, leave or set one's volume", examples: ["group"]
    ) { invocation in
        let groups = try await invocation.call(API.listGroups, Nothing())
        if groups.isEmpty {
            Log.note("No room that can be grouped was found. Sonos speakers and OpenHome players with Songcast can.")
        }
        try invocation.show(groups, or: lines(for: groups))
    }

    private static let joinGroup = Command(
        "group join", "LEADER", summary: "Make a room play along with another",
        examples: ["group join kitchen -d bedroom"]
    ) { invocation in
        let groups = try await invocation.call(
            API.joinGroup, API.Joining(device: invocation.device, leader: invocation.arguments[0]))
        try invocation.show(groups, or: lines(for: groups))
    }

    private static let leaveGroup = Command(
        "group leave", summary: "Take a room out of its group", examples: ["group leave -d bedroom"]
    ) { invocation in
        let groups = try await invocation.call(API.leaveGroup, OnDevice(invocation.device))
        try invocation.show(groups, or: lines(for: groups))
    }

    private static let groupVolume = Command(
        "group volume", "[N|+N|-N]", summary: "Show, set or change the volume of a room's whole group",
        examples: ["group volume +5 -d kitchen"]
    ) { invocation in
        let level = try await invocation.call(API.groupVolume, invocation.volumeChange())
        try invocation.show(
            level, or: [level.volume.map { "Group volume \($0)" } ?? "The group does not tell its volume"])
    }

    private static let source = Command(
        "source", "[NAME]", summary: "List an OpenHome player's sources, or choose one",
        examples: ["source", "source radio -d linn"]
    ) { invocation in
        let list = try await invocation.call(
            API.switchSource, API.SourceChange(device: invocation.device, name: invocation.arguments.first))
        try invocation.show(list, or: table(list.names.map { [$0 == list.current ? ">" : "", $0] }))
    }

    private static let standby = Command(
        "standby", "[on|off]", summary: "Show, enter or leave an OpenHome player's standby",
        examples: ["standby on -d linn"]
    ) { invocation in
        let change = API.SourceChange(device: invocation.device, standby: invocation.arguments.first.map { $0 == "on" })
        let list = try await invocation.call(API.switchSource, change)
        try invocation.show(list, or: [list.standby ? "In standby" : "On"])
    }

    private static func lines(for groups: [RoomGroup]) -> [String] {
        groups.map { $0.members.map(\.name).joined(separator: " + ") }
    }
}
