import HubCore
import MediaModel

/// The player's settings and position as they are saved. It is frozen: a member is never renamed or removed, and a
/// new one is optional.
struct SavedPlayer: Codable {
    private struct Settings: Codable {
        let source: String
        let isInStandby: Bool
        let loudness: Loudness
        let currentID: UInt32
        let playlistMode: Mode
        let castMode: Mode
        let channel: Channel?
        let presetID: UInt32
    }

    private struct Loudness: Codable {
        let volume: Int
        let isMuted: Bool
        let balance: Int
        let limit: Int
    }

    private struct Mode: Codable {
        let shuffle: Bool
        let repeats: String

        init(_ mode: PlayMode) {
            shuffle = mode.shuffle
            repeats = mode.repeats.rawValue
        }

        var mode: PlayMode { PlayMode(shuffle: shuffle, repeats: RepeatMode(rawValue: repeats) ?? .off) }
    }

    private struct Channel: Codable {
        let uri: String
        let metadata: String
        let isFromThisMachine: Bool
    }

    private enum CodingKeys: String, CodingKey {
        case saved = "settings"
        case position
    }

    private let saved: Settings
    let position: Double?

    init(_ settings: PlayerState.Settings, position: Double?) {
        let loudness = settings.loudness
        saved = Settings(
            source: settings.source.rawValue, isInStandby: settings.isInStandby,
            loudness: Loudness(
                volume: loudness.volume, isMuted: loudness.isMuted, balance: loudness.balance, limit: loudness.limit),
            currentID: settings.currentID, playlistMode: Mode(settings.playlistMode), castMode: Mode(settings.castMode),
            channel: settings.channel.map {
                Channel(uri: $0.uri, metadata: $0.metadata, isFromThisMachine: $0.namedBy != .network)
            }, presetID: settings.presetID)
        self.position = position
    }

    var settings: PlayerState.Settings {
        var settings = PlayerState.Settings()
        settings.source = PlayerState.Source(rawValue: saved.source) ?? .playlist
        settings.isInStandby = saved.isInStandby
        settings.loudness.limit = saved.loudness.limit
        settings.loudness.set(volume: saved.loudness.volume)
        settings.loudness.isMuted = saved.loudness.isMuted
        settings.loudness.balance = saved.loudness.balance
        settings.currentID = saved.currentID
        settings.playlistMode = saved.playlistMode.mode
        settings.castMode = saved.castMode.mode
        settings.channel = saved.channel.map {
            RendererTrack(uri: $0.uri, metadata: $0.metadata, namedBy: $0.isFromThisMachine ? .thisMachine : .network)
        }
        settings.presetID = saved.presetID
        return settings
    }
}
