import HearthBase
import MediaModel

// The messages about time, sound and what is playing.

package struct WireFormat: Codable, Equatable, Sendable {
    let codec: String
    let channels: Int
    let sampleRate: Int
    let bitDepth: Int
    /// In `stream/start`, in ordinary base64.
    var codecHeader: String?

    init(_ format: SoundFormat) {
        codec = format.codec.rawValue
        channels = format.channels
        sampleRate = format.rate
        bitDepth = format.bits
    }

    /// Nil for one that the hub cannot make.
    package var format: SoundFormat? {
        SoundFormat.Codec(rawValue: codec).flatMap {
            SoundFormat($0, rate: sampleRate, channels: channels, bits: bitDepth)
        }
    }
}

struct ClientTime: Payload {
    static let type = "client/time"
    let clientTransmitted: Microseconds
}

struct ServerTime: Payload {
    static let type = "server/time"
    let clientTransmitted: Microseconds
    let serverReceived: Microseconds
    let serverTransmitted: Microseconds
}

/// The older dialects send only what has changed.
struct ClientState: Payload {
    struct Player: Codable {
        var volume: Int?
        var muted: Bool?
        var outputDelayMs: Int?
        var requiredLeadTimeMs: Int?
        var minBufferMs: Int?
        var supportedCommands: [String]?
        var format: WireFormat?
        // In the older dialects
        var staticDelayMs: Int?
        var state: String?
    }

    static let type = "client/state"
    var available: Bool?
    var player: Player?
    /// In the older dialects.
    var state: String?
}

/// How a player of an older dialect asks for another format.
struct FormatRequest: Payload {
    struct Player: Codable {
        let codec: String?
        let channels: Int?
        let sampleRate: Int?
        let bitDepth: Int?
    }

    static let type = "stream/request-format"
    let player: Player?
}

struct ServerCommand: Payload {
    struct Player: Codable {
        let command: String
        var volume: Int?
        var mute: Bool?
        var outputDelayMs: Int?
    }

    static let type = "server/command"
    let player: Player?
}

struct StreamStart: Payload {
    static let type = "stream/start"
    let serverTransmitted: Microseconds?
    let player: WireFormat?
}

struct StreamClear: Payload {
    static let type = "stream/clear"
    let serverTransmitted: Microseconds?
    var roles: [String]?
}

struct StreamEnd: Payload {
    static let type = "stream/end"
    var roles: [String]?
}

struct Leave: Payload { static let type = "client/leave" }

package struct GroupUpdate: Payload, Equatable {
    package static let type = "group/update"
    package let playbackState: String?
    package let groupId: String?
    package let groupName: String?

    package init(isPlaying: Bool, id: String, name: String) {
        playbackState = isPlaying ? "playing" : "stopped"
        // Players want it to look like a key.
        groupId = Digest.sha256(id.utf8).base64URL
        groupName = name
    }
}

package struct ServerState: Payload {
    /// What is unknown is sent as null, since the older dialects keep what is left out.
    package struct Metadata: Codable, Sendable {
        package let timestamp: Microseconds
        @Nullable package var title: String?
        @Nullable package var artist: String?
        @Nullable package var album: String?
        @Nullable package var artworkUrl: String?
        @Nullable package var progress: Progress?

        package init(at timestamp: Microseconds) { self.timestamp = timestamp }
    }

    /// In milliseconds. A length of 0 is that of something live, and a speed of 1,000 the normal one.
    package struct Progress: Codable, Equatable, Sendable {
        package let trackProgress: Int
        package let trackDuration: Int
        package let playbackSpeed: Int

        package init(position: Double, duration: Double?, isMoving: Bool) {
            trackProgress = max(0, Int(clamping: position * 1000))
            trackDuration = max(0, Int(clamping: (duration ?? 0) * 1000))
            playbackSpeed = isMoving ? 1000 : 0
        }
    }

    package struct Controller: Codable, Sendable {
        package var supportedCommands: [String]
        package let volume: Int
        package let muted: Bool
        package let `repeat`: String
        package let shuffle: Bool
        package var seekMaxMs: Int?

        package init(volume: Int, muted: Bool, repeats: String, shuffle: Bool, seekLimit: Double?) {
            supportedCommands = ClientCommand.Name.allCases.filter { $0 != .seek || seekLimit != nil }.map(\.rawValue)
            self.volume = min(max(volume, 0), 100)
            self.muted = muted
            self.repeat = repeats
            self.shuffle = shuffle
            seekMaxMs = seekLimit.map { Int(clamping: $0 * 1000) }
        }
    }

    package static let type = "server/state"
    package var metadata: Metadata?
    package var controller: Controller?

    package init(metadata: Metadata?, controller: Controller?) {
        self.metadata = metadata
        self.controller = controller
    }
}

package struct ClientCommand: Payload {
    /// Those that the hub obeys.
    package enum Name: String, CaseIterable, Sendable {
        case play, pause, stop, next, previous, volume, mute, seek, shuffle, unshuffle
        case repeatOff = "repeat_off"
        case repeatOne = "repeat_one"
        case repeatAll = "repeat_all"
    }

    package struct Controller: Codable, Sendable {
        package let command: String
        package var volume: Int?
        package var mute: Bool?
        package var positionMs: Int?

        package init(_ name: Name) { command = name.rawValue }
    }

    package static let type = "client/command"
    package let controller: Controller?

    package init(_ controller: Controller) { self.controller = controller }
}

extension Microseconds {
    /// A time from outside. Within 285 years of 0, any sum of a few is safe and a `Double` holds it exactly.
    func checkedAsTime() throws -> Microseconds {
        guard magnitude < 1 << 53 else { throw Failure.malformed("a time that no clock shows") }
        return self
    }
}
