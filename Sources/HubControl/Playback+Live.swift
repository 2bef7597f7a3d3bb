import HubCore
import MediaModel

extension Playback: LivePlayback {
    package func interrupt(_ player: Device, with item: MediaItem) async throws -> any LiveTrack {
        try await using(player.id) { session, device in
            try device.check(.live)
            try device.check(Feature(playing: item.info.kind))
            return try await session.interrupt(with: item)
        }
    }
}
