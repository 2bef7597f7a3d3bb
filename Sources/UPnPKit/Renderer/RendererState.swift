import HearthBase
import HearthNet
import MediaModel

/// What is known of a renderer: its AVTransport and RenderingControl variables, gathered from events and replies.
package struct RendererState: Equatable, Sendable {
    package enum Transport: Sendable { case stopped, playing, paused, transitioning }

    /// The state variable behind each output of the Get… actions, where their names differ.
    private static let variableOfOutput = [
        "currenttransportstate": "transportstate", "currenttransportstatus": "transportstatus",
        "track": "currenttrack", "trackduration": "currenttrackduration", "trackmetadata": "currenttrackmetadata",
        "trackuri": "currenttrackuri", "reltime": "relativetimeposition", "nrtracks": "numberoftracks",
        "mediaduration": "currentmediaduration", "currenturi": "avtransporturi",
        "currenturimetadata": "avtransporturimetadata", "nexturi": "nextavtransporturi",
        "nexturimetadata": "nextavtransporturimetadata", "playmode": "currentplaymode",
        "actions": "currenttransportactions", "currentvolume": "volume", "currentmute": "mute",
    ]

    private static let longestValue = 128 << 10

    private var variables: [String: String] = [:]
    /// The device's address, against which relative artwork is resolved.
    private let location: WebAddress?

    package init(location: String) { self.location = WebAddress(location) }

    /// Events carry only what changed.
    package mutating func merge(event changes: [String: String]) {
        for (name, value) in changes { set(name.lowercased(), to: value) }
    }

    /// A reply's `NOT_IMPLEMENTED` leaves what an event told.
    package mutating func merge(reply: SOAPArguments) {
        for argument in reply.all where argument.value != "NOT_IMPLEMENTED" {
            let name = argument.name.lowercased()
            set(Self.variableOfOutput[name] ?? name, to: argument.value)
        }
    }

    /// No service has anything like this many variables, unless it keeps inventing names.
    private mutating func set(_ name: String, to value: String) {
        guard name.utf8.count <= 64, variables.count < 256 || variables[name] != nil else { return }
        variables[name] = value.utf8.count <= Self.longestValue ? value : ""
    }

    /// Empties the longest variables, until there is room for the rest.
    mutating func fit(within claim: Budget.Claim) {
        var size = variables.values.reduce(0) { $0 + $1.utf8.count }
        // The only failure is the lack of room that this mends.
        while size > 4 * Self.longestValue || (try? claim.resize(to: size)) == nil,
            let longest = variables.max(by: { $0.value.utf8.count < $1.value.utf8.count })
        {
            variables[longest.key] = ""
            size -= longest.value.utf8.count
        }
    }

    /// A variable's value. Nil if it is unknown, empty or `NOT_IMPLEMENTED`.
    package subscript(name: String) -> String? {
        variables[name.lowercased()]?.trimmed.nonEmpty.flatMap { $0.equalsIgnoringCase("NOT_IMPLEMENTED") ? nil : $0 }
    }

    package var transport: Transport? {
        guard let state = self["TransportState"]?.uppercased() else { return nil }
        // Vendors add words of their own, such as LG_TRANSITIONING.
        if state.contains("TRANSITION") || state.contains("BUFFER") { return .transitioning }
        if state.contains("PAUSE") { return .paused }
        return state == "PLAYING" ? .playing : .stopped
    }

    package var hasFailed: Bool { self["TransportStatus"].map { $0.uppercased().contains("ERROR") } ?? false }
    package var trackNumber: Int? { Quantity.count.read(self["CurrentTrack"]) }
    package var trackCount: Int? { Quantity.count.read(self["NumberOfTracks"]) }
    package var position: Double? { self["RelativeTimePosition"].flatMap(ClockTime.parse) }
    package var volume: Int? { Quantity.volume.read(self["Volume"]) }
    package var isMuted: Bool? { self["Mute"].flatMap { Bool(upnpText: $0) } }
    package var playMode: UPnPPlayMode? { self["CurrentPlayMode"].flatMap(UPnPPlayMode.init(name:)) }

    /// What was given to SetAVTransportURI, which may be a playlist or a queue.
    package var transportURI: String? { uri("AVTransportURI") }
    package var trackURI: String? { uri("CurrentTrackURI") }
    package var nextURI: String? { uri("NextAVTransportURI") ?? uri("NextTrackURI") }

    package var track: DIDLObject? { object("CurrentTrackMetaData") ?? transportObject }
    package var transportObject: DIDLObject? { object("AVTransportURIMetaData") }
    package var nextTrack: DIDLObject? { object("NextAVTransportURIMetaData") ?? object("NextTrackMetaData") }

    /// Nil for a stream, which devices report as lasting no time.
    package var duration: Double? {
        let times = [self["CurrentTrackDuration"], (trackCount ?? 1) <= 1 ? self["CurrentMediaDuration"] : nil]
        return times.compactMap { $0.flatMap(ClockTime.parse) }.first { $0 > 0 } ?? track?.duration
    }

    /// Some devices put prose, such as "unknown track uri", where an address belongs.
    private func uri(_ name: String) -> String? { self[name].flatMap { $0.isURI ? $0 : nil } }

    private func object(_ name: String) -> DIDLObject? {
        self[name].flatMap(DIDL.first)?.resolvingAddresses(against: location)
    }
}

/// AVTransport's play modes, with the ones that Sonos adds.
package struct UPnPPlayMode: Equatable, Sendable {
    private static let names: [(name: String, mode: UPnPPlayMode)] = [
        ("NORMAL", .init()), ("REPEAT_ALL", .init(repeatsAll: true)), ("REPEAT_ONE", .init(repeatsOne: true)),
        ("SHUFFLE_NOREPEAT", .init(shuffles: true)), ("SHUFFLE", .init(shuffles: true, repeatsAll: true)),
        ("SHUFFLE_REPEAT_ONE", .init(shuffles: true, repeatsOne: true)),
        ("RANDOM", .init(shuffles: true, repeatsAll: true)),
    ]

    package let shuffles: Bool
    package let repeatsAll: Bool
    package let repeatsOne: Bool

    package init(shuffles: Bool = false, repeatsAll: Bool = false, repeatsOne: Bool = false) {
        self.shuffles = shuffles
        self.repeatsAll = repeatsAll
        self.repeatsOne = repeatsOne
    }

    package init?(name: String) {
        guard let known = Self.names.first(where: { $0.name.equalsIgnoringCase(name) }) else { return nil }
        self = known.mode
    }

    package var name: String { Self.names.first { $0.mode == self }?.name ?? "NORMAL" }
}
