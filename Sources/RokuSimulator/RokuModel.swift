import RokuKit

/// Everything that a simulated Roku knows and does, without sockets or clocks.
///
/// Requests are named as in ECP-2; the HTTP service translates to those names.
package struct RokuModel: Sendable {
    /// The owner's choice under "Control by mobile apps".
    package enum Mode: String, Sendable { case enabled, limited, disabled }

    package enum Power: String, Sendable {
        case on, standby
        /// Off the network, except for Wake-on-LAN.
        case asleep
    }

    struct Playback {
        var isPlaying = true
        /// True until what it was handed has been opened.
        var isBuffering = false
        var position = Duration.zero
        var duration: Duration?
    }

    /// An address that an app was handed.
    struct Cast: Equatable {
        /// Tells two casts of one address apart.
        let number: Int
        let url: String
        let title: String?
        let artist: String?
        let isLive: Bool
    }

    struct Field {
        static let maximumLength = 75
        let id: String
        var text = ""
    }

    package var name = "Simulated TV"
    package var serial = "SIMULATED001"
    package var version = "15.3.4"
    package var isTV = true
    package var is4K = false
    /// Whether it buffers until it is told what became of an address.
    var opensMedia = false
    package var mode = Mode.enabled
    package var offersECP2 = true
    package var supportsListening = true
    package var apps = RokuCatalog.apps
    package internal(set) var power = Power.on
    package internal(set) var volume = 12
    package internal(set) var isMuted = false
    /// Nil on the home screen.
    package internal(set) var activeApp: String?
    package internal(set) var heldKeys: Set<String> = []
    var channel: String?
    var playback: Playback?
    private(set) var cast: Cast?
    private var castsBegun = 0
    /// Media Assistant's queue of one.
    private(set) var enqueued: ECP2Message?
    /// Why the last address did not play.
    private(set) var problem: String?
    var field: Field?
    var fieldsOpened = 0
    /// Where the sound goes in place of the speakers.
    var audioDestination: String?
    var controlPort: UInt16 = 0
    var videoDelay: UInt32 = 0
    /// Notifications that the wire service has yet to send.
    var outbox: [ECP2Message] = []
    private(set) var uptime = Duration.zero

    package init() {}

    /// Lets time pass, so that what is playing moves on and ends.
    mutating func advance(to now: Duration) {
        if playback?.isPlaying == true, playback?.isBuffering == false { playback?.position += now - uptime }
        uptime = now
        if let playback, let duration = playback.duration, playback.position >= duration {
            if let next = enqueued { begin(next) } else { setPlayback(nil) }
        }
    }

    /// Ends the buffering of a cast.
    mutating func open(_ opened: Cast, duration: Double?, start: Double, problem: String?) {
        guard cast == opened else { return }
        self.problem = problem
        let length = duration.map { Duration.seconds($0) }
        setPlayback(problem == nil ? Playback(position: .seconds(start), duration: length) : nil)
    }

    mutating func perform(_ request: ECP2Message) -> ECPReply {
        let name = request["request"] ?? ""
        if name == "query-icon" { return icon(of: request["param-channel-id"]) }
        if name.hasPrefix("query-"), let query = ECPRequest.Query(rawValue: String(name.dropFirst("query-".count))) {
            return answer(query)
        }
        if name.hasPrefix("key-"), let stroke = ECPRequest.Stroke(rawValue: String(name.dropFirst("key-".count))) {
            return ECPReply(status: request["param-key"].flatMap(RokuKey.init(wire:)).map { strike($0, stroke) } ?? 400)
        }
        switch name {
        case "launch", "input":
            // Unreadable parameters count as none.
            let parameters = request["param-params"].flatMap { try? ECP2Message(parsing: $0) }
            if name == "input", request["param-channel-id"] == activeApp, let parameters, parameters["u"] != nil {
                if parameters["enqueue"] == "true" { enqueued = parameters } else { begin(parameters) }
                return ECPReply()
            }
            return ECPReply(status: launch(request["param-channel-id"] ?? "", parameters))
        case "set-textedit-text":
            // A real device also reports success for a field that has closed, and for text that is too long.
            if request["param-textedit-id"] == field?.id { setText(request["param-text"] ?? "") }
            return ECPReply()
        default:
            return ECPReply(status: 404)
        }
    }

    mutating func launch(_ id: String, _ parameters: ECP2Message? = nil) -> Int {
        let hasBuiltInPlayer = version.split(separator: ".").compactMap { Int($0) }.lexicographicallyPrecedes([11, 5])
        let isBuiltIn = id == RokuMedia.Receiver.builtInID && hasBuiltInPlayer
        guard isBuiltIn || apps.contains(where: { $0.id == id }) else { return 404 }
        guard id != activeApp || parameters != nil else { return 204 }
        setPower(.on)
        show(id)
        if id == RokuApp.tunerID {
            // Current systems ignore `ch`.
            tune(to: parameters?["lcn"] ?? parameters?["chan"] ?? channel)
        } else if let parameters, parameters["u"] != nil {
            begin(parameters)
        } else if parameters?["contentId"] != nil {
            setPlayback(Playback(duration: RokuCatalog.appsWithoutDuration.contains(id) ? nil : .seconds(600)))
        }
        return 200
    }

    private mutating func begin(_ parameters: ECP2Message) {
        let isLive = parameters["isLive"] == "true"
        enqueued = nil
        problem = nil
        setPlayback(Playback(isBuffering: opensMedia && !isLive, duration: .seconds(600)))
        castsBegun += 1
        cast = Cast(
            number: castsBegun, url: parameters["u"] ?? "", title: parameters["songName"] ?? parameters["videoName"],
            artist: parameters["artistName"], isLive: isLive)
    }

    mutating func show(_ app: String?) {
        closeField()
        enqueued = nil
        problem = nil
        if playback != nil { setPlayback(nil) }
        if let activeApp { notify(Self.family(of: activeApp) + "-ui-exit", ["channel-id": activeApp]) }
        activeApp = app
        if let app { notify(Self.family(of: app) + "-ui-run", ["channel-id": app]) }
    }

    mutating func tune(to number: String?) {
        guard let number, RokuCatalog.channels.contains(where: { $0.number == number }) else { return }
        channel = number
        notify("tv-channel-changed", ["tv-channel-number": number])
    }

    mutating func setPower(_ new: Power) {
        guard new != power else { return }
        power = new
        if new != .on { show(nil) }
        notify("power-mode-changed", ["power-mode": new == .on ? "power-on" : "ready"])
    }

    mutating func setVolume(_ level: Int, muted: Bool) {
        volume = min(max(level, 0), 100)
        isMuted = muted
        notify("volume-changed", ["volume": String(volume), "mute": String(muted)])
    }

    mutating func setPlayback(_ new: Playback?) {
        playback = new
        if new == nil { cast = nil }
        notify(
            "media-player-state-changed",
            [
                "media-player-state": playerState, "media-player-position": Self.time(new?.position),
                "media-player-duration": Self.time(new?.duration), "channel-id": activeApp,
            ])
    }

    mutating func openField() {
        closeField()
        fieldsOpened += 1
        field = Field(id: String(fieldsOpened))
        notify("textedit-opened", fieldState)
    }

    mutating func setText(_ text: String) {
        guard let id = field?.id, text.unicodeScalars.count <= Field.maximumLength else { return }
        field?.text = text
        notify("textedit-changed", ["textedit-id": id, "text": text])
    }

    mutating func closeField() {
        if let field { notify("textedit-closed", ["textedit-id": field.id]) }
        field = nil
    }

    mutating func notify(_ name: String, _ parameters: [String: String?]) {
        var message = ECP2Message(["notify": name, "timestamp": String(uptime.components.seconds) + ".000"])
        for (key, value) in parameters { message["param-" + key] = value }
        outbox.append(message)
    }

    private static func family(of app: String) -> String { app.hasPrefix("tvinput.") ? "tvinput" : "plugin" }
}
