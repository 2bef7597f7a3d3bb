import HearthBase
import HubCore
import MediaModel
import WebAPI

extension Command {
    static let rooms =
        [listGroups, joinGroup, leaveGroup, groupVolume, groupDelay, pairRooms, groupSide, source, standby]
        + playerAccess

    private static let listGroups = Command(
        "group", summary: "List the groups of rooms, and how closely each room keeps time", examples: ["group"]
    ) { invocation in
        let groups = try await invocation.call(API.listGroups, API.RoomListing(all: !invocation.wantsJSON))
        if groups.isEmpty { Log.note("No group was found. `hearthcast group join LEADER -d ROOM` makes one.") }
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

    private static let groupDelay = Command(
        "group delay", "[MS]",
        summary: "Show or set how much later than its group a room plays; less than 0 is earlier",
        examples: ["group delay -120 -d bedroom"]
    ) { invocation in
        let delay = try invocation.arguments.first.map { text in
            guard let milliseconds = Int(text) else {
                throw Failure(.invalid, "\"\(text)\" is not a delay.", hint: "Give milliseconds, such as 80 or -120.")
            }
            return milliseconds
        }
        let room = try await invocation.call(API.trimRoom, API.RoomTrim(device: invocation.device, delay: delay))
        try invocation.show(room, or: ["\(room.name) plays \(room.timing ?? "with its group")."])
    }

    private static let pairRooms = Command(
        "group pair", "LEFT RIGHT", summary: "Make two rooms a stereo pair", examples: ["group pair shelf window"]
    ) { invocation in
        let pair = API.StereoPair(left: invocation.arguments[0], right: invocation.arguments[1])
        let groups = try await invocation.call(API.pairRooms, pair)
        try invocation.show(groups, or: lines(for: groups))
    }

    private static let groupSide = Command(
        "group side", "left|right|both", summary: "Choose which channel a room of a group plays",
        examples: ["group side both -d shelf"]
    ) { invocation in
        let trim = API.RoomTrim(device: invocation.device, side: Side(rawValue: invocation.arguments[0]))
        let room = try await invocation.call(API.trimRoom, trim)
        try invocation.show(
            room, or: ["\(room.name) plays \(room.side == .both ? "both sides" : "the \(room.side) side")."])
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
        groups.flatMap { group in
            let problems = group.members.compactMap { room in room.problem.map { "  \(room.name): \($0)" } }
            return [group.members.map(\.label).joined(separator: " + ")] + problems
        }
    }
}

extension RoomGroup.Member {
    /// Such as "Den (near, left, 80 ms later)".
    fileprivate var label: String {
        let notes = [sync.rawValue, side == .both ? nil : side.rawValue, timing].compactMap(\.self)
        return "\(name) (\(notes.joined(separator: ", ")))"
    }

    fileprivate var timing: String? { delay == 0 ? nil : "\(abs(delay)) ms \(delay > 0 ? "later" : "earlier")" }
}
