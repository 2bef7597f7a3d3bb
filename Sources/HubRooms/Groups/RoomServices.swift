import HearthBase
import HubControl
import HubCore
import HubLive

/// What all groups share.
struct RoomServices: Sendable {
    let core: Core
    let playback: Playback
    let outlets: SoundOutlets
    let opener: any TrackOpener

    var devices: Devices { core.devices }

    /// In milliseconds. It belongs to the room, whichever group that is in.
    func delay(of room: String) -> Int {
        attempt("Reading a room's delay") { try core.settings.value(for: "delay.\(room)").flatMap { Int($0) } } ?? 0
    }

    func setDelay(_ milliseconds: Int, of room: String) throws {
        try core.settings.set(milliseconds == 0 ? nil : String(milliseconds), for: "delay.\(room)")
    }
}

extension Device {
    /// Whether it is told when to play each sample, even if that facet is away just now.
    var takesSamples: Bool { records.contains { $0.features.contains(.sync) } }

    var canJoinHubGroup: Bool { takesSamples || records.contains { $0.features.isSuperset(of: [.live, .audio]) } }

    /// How it plays in one of the hub's groups.
    var sync: RoomGroup.Sync { takesSamples && offering(.sync)?.isExact != false ? .exact : .near }
}
