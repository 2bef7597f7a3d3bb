import HearthBase
import MediaModel
import SimulatorSupport
import UPnPKit

/// The transport of a simulated player. It plays nothing, and takes a track's length from its metadata.
struct Deck {
    struct Disc: Equatable {
        var uri = ""
        var metadata = ""

        var duration: Double? { DIDL.first(in: metadata)?.duration }
        var title: String { DIDL.first(in: metadata)?.title ?? uri }
        var mimeType: String? { protocolInfo?.mimeType }
        var seeksByBytes: Bool { protocolInfo?.features.seeksByBytes == true }

        var isLive: Bool {
            DIDL.first(in: metadata)?.upnpClass == DIDLClass.broadcast
                || protocolInfo?.features.flags.contains(.senderPaced) == true
        }

        private var protocolInfo: ProtocolInfo? { DIDL.first(in: metadata)?.resources.first?.protocolInfo }
    }

    let clock: SimulatedClock
    private(set) var disc = Disc()
    private(set) var state = "STOPPED"
    /// The title of each track that was started, in order.
    private(set) var played: [String] = []
    private var offset = 0.0
    private var since = Duration.zero

    init(clock: SimulatedClock) { self.clock = clock }

    var position: Double { offset + (state == "PLAYING" ? (clock.now - since).inSeconds : 0) }
    var hasRunOut: Bool { state == "PLAYING" && position >= (disc.duration ?? .infinity) }

    mutating func load(_ disc: Disc) {
        self.disc = disc
        state = "STOPPED"
        offset = 0
    }
    mutating func stop() { load(disc) }
    mutating func seek(to seconds: Double) {
        offset = seconds
        since = clock.now
    }

    mutating func play() throws {
        guard !disc.uri.isEmpty else { throw UPnPFault(701) }
        if state == "STOPPED" { played.append(disc.title) }
        offset = position
        since = clock.now
        state = "PLAYING"
    }

    /// Stands still until the next `play`, as a player does while it fills its buffer.
    mutating func buffer() {
        offset = position
        state = "TRANSITIONING"
    }

    mutating func pause() throws {
        guard state == "PLAYING" else { throw UPnPFault(701) }
        offset = position
        state = "PAUSED_PLAYBACK"
    }

    /// The outputs of GetPositionInfo.
    func positionInfo(track: Int) -> [any UPnPValue] {
        [
            track, ClockTime.format(disc.duration ?? 0), disc.metadata, disc.uri, ClockTime.format(position),
            "NOT_IMPLEMENTED", Int(Int32.max), Int(Int32.max),
        ]
    }

    var variables: [String: any UPnPValue] {
        ["TransportState": state, "CurrentTrackURI": disc.uri, "CurrentTrackMetaData": disc.metadata]
    }

    var facts: PlayerFacts {
        let states: [String: PlayerFacts.State] = [
            "PLAYING": .playing, "PAUSED_PLAYBACK": .paused, "TRANSITIONING": .buffering,
        ]
        let object = DIDL.first(in: disc.metadata)
        var facts = PlayerFacts()
        facts.state = states[state] ?? .stopped
        facts.url = disc.uri.nonEmpty
        facts.title = object?.title
        facts.artist = object?.artist
        facts.position = position
        facts.length = object?.duration
        facts.played = played
        return facts
    }

    /// What a test in another process may ask about.
    var summary: [String: JSON] {
        [
            "state": .string(state), "uri": .string(disc.uri), "metadata": .string(disc.metadata),
            "position": .number(position), "played": .array(played.map(JSON.string)),
        ]
    }
}
