import HearthBase
import Hub
import HubControl
import HubCore

extension API {
    static let rooms: [any AnyOperation] = [listGroups, joinGroup, leaveGroup, groupVolume, listSources, switchSource]

    package struct Joining: Message {
        package var device: String?
        package var leader: String

        package init(device: String?, leader: String) {
            self.device = device
            self.leader = leader
        }
    }

    package struct GroupLevel: Message {
        @Nullable package var volume: Int?
    }

    package struct SourceChange: Message {
        package var device: String?
        package var name: String?
        package var standby: Bool?

        package init(device: String?, name: String? = nil, standby: Bool? = nil) {
            self.device = device
            self.name = name
            self.standby = standby
        }
    }

    package static let listGroups = Operation<Nothing, [RoomGroup]>(
        "GET /rooms", "The rooms that can be grouped, in their groups"
    ) { _, call in
        await call.hub.playback.rooms.groups()
    }

    package static let joinGroup = Operation<Joining, [RoomGroup]>(
        "POST /devices/{device}/group/join", "Make a room play along with another"
    ) { input, call in
        try await call.hub.playback.rooms.join(input.device, leader: input.leader)
    }

    package static let leaveGroup = Operation<OnDevice, [RoomGroup]>(
        "POST /devices/{device}/group/leave", "Take a room out of its group"
    ) { input, call in
        try await call.hub.playback.rooms.leave(input.device)
    }

    package static let groupVolume = Operation<VolumeChange, GroupLevel>(
        "POST /devices/{device}/group/volume", "Set, change or read the level of a room's group"
    ) { input, call in
        try Playback.check(level: input.level, change: input.change)
        return GroupLevel(
            volume: try await call.hub.playback.rooms.volume(input.device, level: input.level, change: input.change))
    }

    static let listSources = Operation<OnDevice, SourceList>(
        "GET /devices/{device}/source", "An OpenHome player's sources and standby"
    ) { input, call in
        try await call.hub.playback.rooms.sources(input.device)
    }

    package static let switchSource = Operation<SourceChange, SourceList>(
        "POST /devices/{device}/source", "Choose a source, or enter or leave standby"
    ) { input, call in
        try await call.hub.playback.rooms.sources(input.device, select: input.name, standby: input.standby)
    }
}
