/// A button of a Roku remote, or one character of text.
public struct RokuKey: Hashable, Sendable {
    /// The key as the device spells it: `Home`, or `Lit_` and a character that is not escaped.
    package let wireName: String

    /// Goes to the home screen.
    public static let home = RokuKey(wireName: "Home")
    /// The OK button.
    public static let select = RokuKey(wireName: "Select")
    /// Toggles between playing and paused.
    public static let play = RokuKey(wireName: "Play")
    package static let backspace = RokuKey(wireName: "Backspace")
    package static let enter = RokuKey(wireName: "Enter")
    package static let volumeUp = RokuKey(wireName: "VolumeUp")
    static let volumeDown = RokuKey(wireName: "VolumeDown")
    static let volumeMute = RokuKey(wireName: "VolumeMute")
    package static let powerOn = RokuKey(wireName: "PowerOn")
    package static let powerOff = RokuKey(wireName: "PowerOff")
    package static let findRemote = RokuKey(wireName: "FindRemote")

    private init(wireName: String) { self.wireName = wireName }

    /// The key that types one code point. A device takes no more than one in a request.
    public init(typing scalar: Unicode.Scalar) {
        switch scalar {
        case "\n", "\r": self = .enter
        default: self.init(wireName: Self.literalPrefix + String(scalar))
        }
    }

    /// Looks up a button by Roku's name or a common one, such as `VolumeUp`, `volume-up` or `ok`.
    /// A single character is the key that types it.
    public init?(name: String) {
        let scalars = name.unicodeScalars
        if let only = scalars.first, scalars.count == 1 {
            self.init(typing: only)
        } else if let key = Self(wire: name) ?? Self.byCommonName[Self.folded(name)] {
            self = key
        } else {
            return nil
        }
    }

    /// Accepts only what a device accepts, which ignores case.
    package init?(wire: String) {
        let scalars = Array(wire.unicodeScalars)
        if scalars.count == 5, wire.lowercased().utf8.starts(with: "lit_".utf8) {
            self.init(wireName: Self.literalPrefix + String(scalars[4]))
        } else if let key = Self.byWireName[wire.lowercased()] {
            self = key
        } else {
            return nil
        }
    }

    /// The character that this key types, if it is not a button.
    package var literal: Unicode.Scalar? {
        wireName.utf8.starts(with: Self.literalPrefix.utf8) ? wireName.unicodeScalars.last : nil
    }

    /// The name of every button, as help and suggestions show it.
    public static var names: [String] { buttons.map(\.name) }

    private static let literalPrefix = "Lit_"

    private static let buttons: [(name: String, wire: String)] = [
        ("home", "Home"), ("back", "Back"), ("up", "Up"), ("down", "Down"), ("left", "Left"), ("right", "Right"),
        ("select", "Select"), ("play", "Play"), ("rewind", "Rev"), ("forward", "Fwd"), ("replay", "InstantReplay"),
        ("info", "Info"), ("backspace", "Backspace"), ("enter", "Enter"), ("search", "Search"),
        ("find-remote", "FindRemote"), ("volume-up", "VolumeUp"), ("volume-down", "VolumeDown"),
        ("mute", "VolumeMute"), ("power", "Power"), ("power-on", "PowerOn"), ("power-off", "PowerOff"),
        ("channel-up", "ChannelUp"), ("channel-down", "ChannelDown"), ("tuner", "InputTuner"),
        ("hdmi1", "InputHDMI1"), ("hdmi2", "InputHDMI2"), ("hdmi3", "InputHDMI3"), ("hdmi4", "InputHDMI4"),
        ("av", "InputAV1"), ("stop", "Stop"), ("pause", "Pause"), ("sleep", "Sleep"), ("guide", "Guide"),
        ("live-tv", "LiveTV"), ("exit", "Exit"), ("captions", "ClosedCaption"),
        ("red", "Red"), ("green", "Green"), ("yellow", "Yellow"), ("blue", "Blue"),
    ]

    private static let byWireName = table(buttons.map { ($0.wire, $0.wire) })
    private static let byCommonName = table(buttons + buttons.map { ($0.wire, $0.wire) } + synonyms)
    private static let synonyms: [(name: String, wire: String)] = [
        ("ok", "Select"), ("options", "Info"), ("play-pause", "Play"), ("space", "Lit_ "),
    ]

    private static func table(_ rows: [(name: String, wire: String)]) -> [String: RokuKey] {
        Dictionary(rows.map { (folded($0.name), RokuKey(wireName: $0.wire)) }) { first, _ in first }
    }

    private static func folded(_ name: String) -> String {
        name.lowercased().filter { $0 != "-" && $0 != "_" }
    }
}
