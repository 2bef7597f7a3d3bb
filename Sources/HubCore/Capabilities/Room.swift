/// The capability to play in step with other rooms of the same make.
package protocol Room: Sendable {
    /// Where the room stands among the others.
    func membership() async throws -> Membership
    /// Follows `leader`, which must be of the same family.
    func join(_ leader: any Room) async throws
    func leave() async throws
    /// The level of the room's whole group. Nil if the device has no such control, and the hub averages the rooms.
    func groupVolume() async throws -> Int?
    /// False if the device has no such control, and the hub sets each room.
    func setGroupVolume(_ level: Int) async throws -> Bool
}

/// Rooms with the same `group` play together.
package struct Membership: Equatable, Sendable {
    /// The make, such as `sonos`.
    package let family: String
    /// Any text that the rooms of one group share. Nil for a room that neither leads nor follows.
    package let group: String?
    package let isLeader: Bool
}

/// The capability to switch between inputs, and to stand by.
package protocol SourceSelector: Sendable {
    func sources() async throws -> SourceList
    /// Chooses one of the names that `sources()` gave.
    func select(source: String) async throws
    func setStandby(_ isOn: Bool) async throws
}

package struct SourceList: Codable, Equatable, Sendable {
    package let names: [String]
    package let current: String?
    package let standby: Bool
}
