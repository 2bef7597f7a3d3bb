import HearthBase
import Hub
import HubControl
import HubCore
import HubRooms
import MediaModel

extension API {
    static let rooms: [any AnyOperation] = [
        listGroups, joinGroup, leaveGroup, pairRooms, groupVolume, trimRoom, listSources, switchSource,
    ]

    package struct Joining: Message {
        package var device: String?
        package var leader: String

        package init(device: String?, leader: String) {
            self.device = device
            self.leader = leader
        }
    }

    package struct RoomListing: Message {
        /// Also every other room that could join a group, as a group of one.
        package var all: Bool?

        package init(all: Bool) { self.all = all }
    }

    package struct StereoPair: Message {
        /// The right one.
        package var device: String?
        package var left: String

        package init(left: String, right: String) {
            self.left = left
            device = right
        }
    }

    package struct RoomTrim: Message {
        package var device: String?
        /// In milliseconds. A negative one makes the room play earlier.
        package var delay: Int?
        package var side: Side?

        package init(device: String?, delay: Int? = nil, side: Side? = nil) {
            self.device = device
            self.delay = delay
            self.side = side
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

    package static let listGroups = Operation<RoomListing, [RoomGroup]>(
        "GET /rooms", "The rooms that can be grouped, in their groups"
    ) { input, call in
        await call.hub.rooms.groups(includingLone: input.all ?? false)
    }

    package static let joinGroup = Operation<Joining, [RoomGroup]>(
        "POST /devices/{device}/group/join", "Make a room play along with another"
    ) { input, call in
        try await call.hub.rooms.join(input.device, leader: input.leader)
    }

    package static let leaveGroup = Operation<OnDevice, [RoomGroup]>(
        "POST /devices/{device}/group/leave", "Take a room out of its group"
    ) { input, call in
        try await call.hub.rooms.leave(input.device)
    }

    package static let pairRooms = Operation<StereoPair, [RoomGroup]>(
        "POST /devices/{device}/group/pair", "Make a room the right half of a stereo pair"
    ) { input, call in
        try await call.hub.rooms.pair(left: input.left, right: input.device)
    }

    package static let trimRoom = Operation<RoomTrim, RoomGroup.Member>(
        "POST /devices/{device}/group/trim", "Set or read how much later than its group a room plays, and which side"
    ) { input, call in
        try await call.hub.rooms.trim(input.device, delay: input.delay, side: input.side)
    }

    package static let groupVolume = Operation<VolumeChange, GroupLevel>(
        "POST /devices/{device}/group/volume", "Set, change or read the level of a room's group"
    ) { input, call in
        try Playback.check(level: input.level, change: input.change)
        return GroupLevel(
            volume: try await call.hub.rooms.volume(input.device, level: input.level, change: input.change))
    }

    static let listSources = Operation<OnDevice, SourceList>(
        "GET /devices/{device}/source", "An OpenHome player's sources and standby"
    ) { input, call in
        try await call.hub.rooms.sources(input.device)
    }

    package static let switchSource = Operation<SourceChange, SourceList>(
        "POST /devices/{device}/source", "Choose a source, or enter or leave standby"
    ) { input, call in
        try await call.hub.rooms.sources(input.device, select: input.name, standby: input.standby)
    }
}
