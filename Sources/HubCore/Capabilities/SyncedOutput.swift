import HearthNet
import MediaModel

/// Where a group's sound goes: a room that is sent samples together with their times.
package protocol TimedSink: AnyObject, Sendable {
    /// Keeps the room for the hub until cancelled, and tells `report` how it takes sound: nil while it cannot. After
    /// each nil, its stream has ended.
    ///
    /// - Parameter seizing: Whether to take it from anyone else who is playing on it.
    /// - Throws: A `conflict` if someone else has it, and another failure if it is lost.
    func hold(seizing: Bool, report: @escaping @Sendable (OutputTerms?) async -> Void) async throws
    /// It never waits. What comes while the room is not held is dropped.
    func send(_ event: StreamEvent)
}

/// How a room wants its sound.
package struct OutputTerms: Equatable, Sendable {
    package let format: SoundFormat
    /// How long before it is heard a sound should be sent, which a start allows for.
    package let leadTime: Microseconds
    /// The part of that without which it cannot be played at all. The rest is only for safety.
    package let latency: Microseconds

    package init(format: SoundFormat, leadTime: Microseconds, latency: Microseconds) {
        self.format = format
        self.leadTime = leadTime
        self.latency = latency
    }
}

/// The capability to play each sample at a time that it is told. The hub decodes for it, so it needs no `Player`.
package protocol SyncedOutput: Facet, TimedSink {
    /// False for one that keeps time only to some milliseconds.
    var isExact: Bool { get }
    /// Tells it what its group is playing.
    func show(_ playing: GroupDisplay)
    /// What happens at the room, from now on.
    func news() -> AsyncStream<OutputNews>
}

/// A group as its rooms show it.
package struct GroupDisplay: Equatable, Sendable {
    package let id: String
    package let name: String
    package let status: PlayerStatus
    /// The cover's address, for other machines.
    package let artwork: String?
    package let volume: Int?
    /// When the status was true.
    package let time: Microseconds

    package init(id: String, name: String, status: PlayerStatus, artwork: String?, volume: Int?, time: Microseconds) {
        self.id = id
        self.name = name
        self.status = status
        self.artwork = artwork
        self.volume = volume
        self.time = time
    }
}

package enum OutputNews: Equatable, Sendable {
    case loudnessChanged
    /// It has been given something else to play, and wants no more of its group.
    case left
    case pressed(Button)

    /// A room's own buttons act on its whole group.
    package enum Button: Equatable, Sendable {
        case play, pause, stop, next, previous
        case seek(Double)
        case volume(Int)
        case mute(Bool)
        case shuffle(Bool)
        case repeats(RepeatMode)
    }
}

extension Capability<any SyncedOutput> {
    package static var sync: Self { Self(.sync) }
}

/// A driver whose protocol the web app speaks, so that a tab can be told when to play.
package protocol TabLeader: DeviceDriver {
    /// Answers a paired browser's request for a WebSocket. While that lasts, the tab's device has the feature `sync`.
    func respond(to request: HTTPRequest, from tab: FacetRecord) -> HTTPResponse
}

/// A driver whose devices show a token, with which the hub pairs.
package protocol TokenPairing: DeviceDriver {
    func pair(token: String) async throws -> Device
}
