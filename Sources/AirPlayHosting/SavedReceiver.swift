/// A room that is an AirPlay speaker. It is frozen: a member is never renamed or removed, and a new one is optional.
struct SavedReceiver: Codable, Hashable, Sendable {
    var device: String
    /// The room's when it was switched on, for when it has left the list of devices.
    var name: String
    /// Random. Phones know the speaker by it, whatever the room is called.
    var identity: String
    var password: String?
}
