/// Something asked of a Roku. `ECPRequest+HTTP` and `ECPRequest+ECP2` give its two spellings.
package enum ECPRequest: Equatable, Sendable {
    package enum Stroke: String, CaseIterable, Sendable {
        case press, down, up
    }

    package enum Query: String, CaseIterable, Sendable {
        case deviceInfo = "device-info"
        case apps
        case activeApp = "active-app"
        case mediaPlayer = "media-player"
        case audioDevice = "audio-device"
        case channels = "tv-channels"
        case activeChannel = "tv-active-channel"
        case textField = "textedit-state"
    }

    case key(Stroke, RokuKey)
    case query(Query)
    case icon(app: String)
    case launch(app: String, parameters: [String: String])
    /// Hands parameters to an app without restarting it.
    case input(app: String, parameters: [String: String])
    case subscribe(events: [String])
    case setText(field: String, text: String)
    /// Sends the sound to `address:port:payload type:capacity` in place of the speakers.
    case sendAudio(destination: String)

    /// Whether a second copy does no harm, so that it may be sent again after a lost connection.
    var isRepeatable: Bool {
        switch self {
        case .query, .icon, .subscribe, .setText, .key(.up, _), .key(.press, .powerOn): true
        case .key, .launch, .input, .sendAudio: false
        }
    }
}
