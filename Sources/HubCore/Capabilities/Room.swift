import HearthBase
import MediaModel

/// The capability to play in step with other rooms of the same make.
package protocol Room: Facet {
    /// Where the room stands among the others.
    func membership() async throws -> Membership
    /// Follows `leader`, which must be of the same family.
    func join(_ leader: any Room) async throws
    func leave() async throws
}

/// A room with a control for its whole group's level. Without one, the hub sets each room.
package protocol GroupVolumeControl: Room {
    func groupVolume() async throws -> Int
    func setGroupVolume(_ level: Int) async throws
}

/// Rooms with the same `group` play together.
package struct Membership: Equatable, Sendable {
    /// The make, or the way of grouping.
    package let family: String
    /// Any text that the rooms of one group share. Nil for a room that neither leads nor follows.
    package let group: String?
    package let isLeader: Bool

    package init(family: String, group: String?, isLeader: Bool) {
        self.family = family
        self.group = group
        self.isLeader = isLeader
    }
}

/// The capability to switch between inputs, and to stand by.
package protocol SourceSelector: Facet {
    func sources() async throws -> SourceList
    /// Chooses one of the names that `sources()` gave.
    func select(source: String) async throws
    func setStandby(_ isOn: Bool) async throws
}

package struct SourceList: Codable, Equatable, Sendable {
    package let names: [String]
    package let current: String?
    package let standby: Bool

    package init(names: [String], current: String?, standby: Bool) {
        self.names = names
        self.current = current
        self.standby = standby
    }
}

/// Rooms that play in step. One that plays alone is a group of one.
package struct RoomGroup: Codable, Equatable, Sendable {
    /// How closely a room keeps time with the others.
    package enum Sync: String, Codable, CaseIterable, Sendable { case exact, near }

    package struct Member: Codable, Equatable, Sendable {
        package let id: String
        package let name: String
        package var sync: Sync
        /// How many milliseconds later than the others it is made to play.
        package var delay = 0
        package var side = Side.both
        /// In one of the hub's groups: the id of the room that it follows by its own means, whose delay and side it has.
        @Nullable package var follows: String?
        /// Why it is not playing along just now.
        @Nullable package var problem: String?

        package init(id: String, name: String, sync: Sync) {
            self.id = id
            self.name = name
            self.sync = sync
        }
    }

    /// The `family` of a group that the hub plays to, and of a room that has no grouping of its own.
    package static let hubFamily = "hub"

    /// Rooms of one family are grouped by their own means, and all others by the hub.
    package let family: String
    /// The leader first.
    package let members: [Member]

    package init(family: String, members: [Member]) {
        self.family = family
        self.members = members
    }
}

extension Capability<any Room> {
    package static var group: Self { Self(.group) }
}

extension Capability<any GroupVolumeControl> {
    package static var groupVolume: Self { Self(.groupVolume) }
}

extension Capability<any SourceSelector> {
    package static var sources: Self { Self(.sources) }
}
