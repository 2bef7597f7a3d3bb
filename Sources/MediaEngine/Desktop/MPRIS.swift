import Glibc
import HearthBase
import HearthNet
import Synchronization

/// Shows the player to the desktop, so that media keys, panels and `playerctl` work.
package final class MPRIS: Sendable {
    package enum Command: Equatable, Sendable {
        case play, pause, playPause, stop, next, previous
        /// In seconds.
        case seek(by: Double)
        case setPosition(Double)
        case open(String)
        /// From 0 to 1.
        case setVolume(Double)
        case setLoop(Loop)
        case setShuffle(Bool)
    }

    package enum Loop: String, Sendable { case off = "None", track = "Track", playlist = "Playlist" }

    package struct Status: Equatable, Sendable {
        package enum Phase: String, Sendable { case playing = "Playing", paused = "Paused", stopped = "Stopped" }

        package var phase = Phase.stopped
        /// Differs for each track, and is nil when there is none.
        package var trackNumber: Int?
        package var url: String?
        package var title: String?
        package var artist: String?
        package var album: String?
        package var artwork: String?
        package var duration: Double?
        package var position = 0.0
        package var volume = 1.0
        package var loop = Loop.off
        package var shuffles = false
        package var canGoNext = false
        package var canGoPrevious = false
        package var canSeek = false

        package init() {}
    }

    private static let root = "org.mpris.MediaPlayer2"

    private let name: String
    private let address: String
    private let object = BusObject(path: "/org/mpris/MediaPlayer2")
    private let status = Mutex(Status())

    /// Nil outside a desktop session.
    package init?(name: String) {
        guard let address = sessionBusAddress else { return nil }
        self.name = name
        self.address = address
    }

    /// Serves until cancelled. `perform` gets commands in order, and must return quickly.
    package func run(perform: @escaping @Sendable (Command) -> Void) async throws {
        let handlers = BusObject.Handlers(
            get: { [self] property in application[property] ?? status.withLock { $0.properties[property] } },
            perform: { [self] member, values in status.withLock { $0.command(member, values) }.map(perform) })
        try await object.serve(
            at: address, name: "\(Self.root).hearthcast.instance\(getpid())",
            interfaces: interfaces, handlers: handlers)
    }

    package func show(_ new: Status) {
        let old = status.withLock { exchange(&$0, with: new) }
        let before = old.properties
        // Clients work the position out for themselves, and are told only when it jumps.
        let changes = new.properties.filter { $0.key != "Position" && before[$0.key] != $0.value }
        if !changes.isEmpty {
            let values = [.text(Self.root + ".Player"), BusValue.dictionary(changes), .texts([])]
            object.emit("PropertiesChanged", of: "org.freedesktop.DBus.Properties", values)
        }
        if new.trackNumber == old.trackNumber, abs(new.position - old.position) > 1 {
            object.emit("Seeked", of: Self.root + ".Player", [.microseconds(new.position)])
        }
    }

    private var application: [String: BusValue] {
        [
            "Identity": .text(name), "CanQuit": .flag(false), "CanRaise": .flag(false), "HasTrackList": .flag(false),
            "SupportedUriSchemes": .texts(["http", "https"]), "SupportedMimeTypes": .texts([]),
        ]
    }

    private var interfaces: String {
        var writer = XMLWriter(declaration: false)
        func interface(
            _ name: String, methods: [String: [String]], signals: [String: [String]], _ values: [String: BusValue]
        ) {
            writer.open("interface", ["name": name])
            for (kind, members) in [("method", methods), ("signal", signals)] {
                for (name, types) in members {
                    writer.element(kind, ["name": name]) { for type in types { $0.empty("arg", ["type": type]) } }
                }
            }
            for (name, value) in values {
                let access = ["LoopStatus", "Shuffle", "Volume", "Rate"].contains(name) ? "readwrite" : "read"
                writer.empty("property", ["name": name, "type": value.signature, "access": access])
            }
            writer.close()
        }
        writer.open("node")
        interface(Self.root, methods: ["Raise": [], "Quit": []], signals: [:], application)
        interface(
            Self.root + ".Player",
            methods: [
                "Play": [], "Pause": [], "PlayPause": [], "Stop": [], "Next": [], "Previous": [], "Seek": ["x"],
                "SetPosition": ["o", "x"], "OpenUri": ["s"],
            ], signals: ["Seeked": ["x"]], Status().properties)
        writer.close()
        return writer.string
    }
}

extension MPRIS.Status {
    private var trackID: BusValue {
        .path(trackNumber.map { "/hearthcast/track/\($0)" } ?? "/org/mpris/MediaPlayer2/TrackList/NoTrack")
    }

    fileprivate var properties: [String: BusValue] {
        let metadata: [String: BusValue?] = [
            "mpris:trackid": trackID, "mpris:length": duration.map(BusValue.microseconds),
            "mpris:artUrl": artwork.map(BusValue.text), "xesam:url": url.map(BusValue.text),
            "xesam:title": title.map(BusValue.text), "xesam:album": album.map(BusValue.text),
            "xesam:artist": artist.map { .texts([$0]) },
        ]
        return [
            "PlaybackStatus": .text(phase.rawValue), "LoopStatus": .text(loop.rawValue), "Shuffle": .flag(shuffles),
            "Metadata": .dictionary(metadata.compactMapValues { $0 }), "Volume": .number(volume),
            "Position": .microseconds(position), "Rate": .number(1), "MinimumRate": .number(1),
            "MaximumRate": .number(1),
            "CanGoNext": .flag(canGoNext), "CanGoPrevious": .flag(canGoPrevious), "CanSeek": .flag(canSeek),
            "CanPlay": .flag(trackNumber != nil), "CanPause": .flag(trackNumber != nil), "CanControl": .flag(true),
        ]
    }

    fileprivate func command(_ member: String, _ values: [BusValue]) -> MPRIS.Command? {
        switch (member, values.last) {
        case ("Play", _): .play
        case ("Pause", _), ("Rate", .number(0)): .pause
        case ("PlayPause", _): .playPause
        case ("Stop", _): .stop
        case ("Next", _): .next
        case ("Previous", _): .previous
        case ("Seek", .integer(let offset)): .seek(by: Double(offset) / 1e6)
        case ("SetPosition", .integer(let time)) where values.first == trackID && time >= 0:
            .setPosition(Double(time) / 1e6)
        case ("OpenUri", .text(let url)): .open(url)
        case ("Volume", .number(let volume)): .setVolume(volume)
        case ("LoopStatus", .text(let loop)): MPRIS.Loop(rawValue: loop).map { .setLoop($0) }
        case ("Shuffle", .flag(let isOn)): .setShuffle(isOn)
        default: nil
        }
    }
}

extension BusValue {
    fileprivate static func microseconds(_ seconds: Double) -> BusValue { .integer(Int(clamping: seconds * 1e6)) }
}
