/// A change that a device announces over ECP-2.
package enum RokuEvent: Equatable, Sendable {
    case power(PowerMode)
    case volume(level: Int?, muted: Bool?)
    case playback(MediaPlayer)
    /// The field that now has the keyboard; nil when it closed. A change may leave out what the opening told.
    case textField(TextField?)
    /// Something changed that only a query can tell: the app, input or channel in front, or the connection.
    case stale

    /// The notifications that `init?(_:)` understands.
    package static let names =
        ["power-mode-changed", "volume-changed", "media-player-state-changed"]
        + ["textedit-opened", "textedit-changed", "textedit-closed"] + screenChanges

    private static let screenChanges = [
        "plugin-ui-run", "plugin-ui-exit", "tvinput-ui-run", "tvinput-ui-exit", "tv-channel-changed",
        "screensaver-run", "screensaver-exit",
    ]

    package init?(_ message: ECP2Message) {
        switch message["notify"] {
        case "power-mode-changed":
            self = .power(PowerMode(message["param-power-mode"]))
        case "volume-changed":
            let level = AudioDevice.level(message["param-volume"])
            self = .volume(level: level, muted: message["param-mute"].flatMap(Bool.init))
        case "media-player-state-changed":
            self = .playback(
                MediaPlayer(
                    state: message["param-media-player-state"], position: message["param-media-player-position"],
                    duration: message["param-media-player-duration"]))
        case "textedit-opened", "textedit-changed":
            self = .textField(TextField { message["param-" + $0] })
        case "textedit-closed":
            self = .textField(nil)
        case let name? where Self.screenChanges.contains(name):
            self = .stale
        default:
            return nil
        }
    }
}
