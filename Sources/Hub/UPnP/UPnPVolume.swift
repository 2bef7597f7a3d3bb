import UPnPKit

/// The volume of a plain renderer or of one Sonos speaker.
struct RendererVolume: VolumeControl {
    private let client: VolumeClient
    private let inbox: EventInbox

    init?(_ device: DeviceDescription, inbox: EventInbox) {
        guard let service = RemoteService(RenderingControl.self, of: device) else { return nil }
        (client, self.inbox) = (VolumeClient(service), inbox)
    }

    func followLoudness(changed: @escaping @Sendable () -> Void) async { await client.follow(inbox: inbox, changed: changed) }
    func loudness() async throws -> (level: Int?, isMuted: Bool?) { try await client.read() }
    func setVolume(_ level: Int) async throws { try await client.setVolume(level) }
    func changeVolume(by steps: Int) async throws { try await client.changeVolume(by: steps) }

    func setMuted(_ isMuted: Bool?) async throws {
        try await client.setMuted(isMuted == nil ? client.read().isMuted != true : isMuted == true)
    }
}

/// Its changes are followed with the rest of the player's.
extension OpenHomeVolume: VolumeControl {
    package func loudness() async throws -> (level: Int?, isMuted: Bool?) { try await read() }

    package func setMuted(_ isMuted: Bool?) async throws {
        let wanted: Bool = try await isMuted == nil ? read().isMuted != true : isMuted == true
        try await setMuted(wanted)
    }
}
