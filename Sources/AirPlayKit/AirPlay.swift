import HearthBase
import MediaModel

/// The fixed facts of AirPlay 1, which is also called RAOP.
package enum AirPlay {
    package static let soundService = "_raop._tcp"
    /// What a TV or an AirPlay 2 speaker announces, perhaps alone.
    package static let generalService = "_airplay._tcp"
    /// In the TXT record of a room that a hub offers to phones.
    package static let hubRoomKey = "hearthcast"

    package static let format = SoundFormat.compactDisc
    package static let packetFrames = 352
    /// How many frames pass between a packet's leaving and its being heard: two seconds.
    static let latencyFrames = 88_200
    /// The part of that which a receiver adds by itself.
    static let ownLatencyFrames = 11_025

    /// In microseconds.
    package static func duration(ofFrames frames: Int) -> Double { Double(frames) * 1e6 / Double(format.rate) }

    package static func frames(inMicroseconds time: Double) -> Int {
        Int(clamping: time * Double(format.rate) / 1e6)
    }
}
