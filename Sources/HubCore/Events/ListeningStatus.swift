/// How private listening to one device stands.
package struct ListeningStatus: Codable, Equatable, Sendable {
    /// A player on which the sound is heard.
    package struct Room: Codable, Equatable, Sendable {
        /// The player's id.
        package let id: String
        package let name: String
        /// How far it plays behind the device, in milliseconds. Left out until that has been measured.
        package var latency: Int?
        /// Set while it plays so far behind that the picture cannot wait for it.
        package var warning: String?

        package init(_ player: Device) {
            id = player.id
            name = player.name
        }
    }

    package let device: String
    /// Browsers, commands and rooms.
    package var listeners = 0
    package var rooms: [Room] = []
    /// How long the TV is asked to hold its picture back, in milliseconds.
    package let videoDelay: Int
    /// The user's share of that.
    package let offset: Int
    /// Why the sound last stopped, if it failed.
    package var problem: String?

    package init(device: String, videoDelay: Int, offset: Int) {
        self.device = device
        self.videoDelay = videoDelay
        self.offset = offset
    }
}
