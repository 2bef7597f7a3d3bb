/// Offers rooms to phones, as speakers that any of their apps can play to. `room` is as the user gave it.
package protocol RoomReceivers: Sendable {
    /// Those that are switched on.
    func all() throws -> [ReceiverStatus]
    /// - Parameter password: Nil keeps the one that it has, and an empty one removes it.
    func switchOn(_ room: String?, password: String?) async throws -> ReceiverStatus
    /// Returns those that are left. A room that is off already is no error.
    func switchOff(_ room: String?) async throws -> [ReceiverStatus]
}

package struct ReceiverStatus: Codable, Equatable, Sendable {
    /// The room's id.
    package let device: String
    package let name: String
    package let hasPassword: Bool
    /// Where it listens, while it does.
    package let port: UInt16?
    /// Why phones cannot play to it.
    package let problem: String?

    package init(device: String, name: String, hasPassword: Bool, port: UInt16?, problem: String?) {
        self.device = device
        self.name = name
        self.hasPassword = hasPassword
        self.port = port
        self.problem = problem
    }
}
