import HearthBase
import MediaModel
import UPnPKit

/// The transport of a simulated player. It plays nothing, and takes a track's length from its metadata.
struct Deck {
    struct Disc: Equatable {
        var uri = ""
        var metadata = ""

        var duration: Double? { DIDL.first(in: metadata)?.duration }
    }

    private(set) var disc = Disc()
    private(set) var state = "STOPPED"
    /// The title of each track that was started, in order.
    private(set) var played: [String] = []
    private var offset = 0.0
    private var since = ContinuousClock.now

    var position: Double { offset + (state == "PLAYING" ? since.duration(to: .now).inSeconds : 0) }
    var hasRunOut: Bool { state == "PLAYING" && position >= (disc.duration ?? .infinity) }

    mutating func load(_ disc: Disc) {
        self.disc = disc
        state = "STOPPED"
        offset = 0
    }
    mutating func stop() { load(disc) }
    mutating func seek(to seconds: Double) {
        offset = seconds
        since = .now
    }

    mutating func play() throws {
        guard !disc.uri.isEmpty else { throw UPnPFault(701) }
        if state == "STOPPED" { played.append(DIDL.first(in: disc.metadata)?.title ?? disc.uri) }
        offset = position
        since = .now
        state = "PLAYING"
    }

    mutating func pause() throws {
        guard state == "PLAYING" else { throw UPnPFault(701) }
        offset = position
        state = "PAUSED_PLAYBACK"
    }

    /// The outputs of GetPositionInfo.
    func positionInfo(track: Int) -> [any UPnPValue] {
        [
            track, UPnPTime.format(disc.duration ?? 0), disc.metadata, disc.uri, UPnPTime.format(position),
            "NOT_IMPLEMENTED", Int(Int32.max), Int(Int32.max),
        ]
    }

    var variables: [String: any UPnPValue] {
        ["TransportState": state, "CurrentTrackURI": disc.uri, "CurrentTrackMetaData": disc.metadata]
    }

    /// What a test may ask about.
    var summary: [String: JSON] {
        [
            "state": .string(state), "uri": .string(disc.uri), "metadata": .string(disc.metadata),
            "position": .number(position), "played": .array(played.map(JSON.string)),
        ]
    }
}
