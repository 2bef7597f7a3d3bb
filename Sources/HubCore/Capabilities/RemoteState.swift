import HearthBase

/// An app or an input that a remote can bring to the front.
package struct RemoteApp: Codable, Equatable, Sendable {
    package var id: String
    package var name: String
    package var isInput: Bool

    package init(id: String, name: String, isInput: Bool) {
        self.id = id
        self.name = name
        self.isInput = isInput
    }
}

/// A channel of a TV's tuner.
package struct RemoteChannel: Codable, Equatable, Sendable {
    package var number: String
    package var name: String?
    /// What is on air; told only for the tuned channel.
    package var program: String?
    /// In dBm.
    package var signalStrength: Int?

    package init(number: String, name: String?) {
        self.number = number
        self.name = name
    }
}

/// What a remote shows. Whatever the device does not tell is left out.
package struct RemoteState: Codable, Equatable, Sendable {
    package enum Power: String, Codable, CaseIterable, Sendable { case on, standby, unknown }

    package struct Playback: Codable, Equatable, Sendable {
        package var state: PlaybackState
        /// In seconds.
        package var position: Double?
        package var duration: Double?

        package init(state: PlaybackState, position: Double?, duration: Double?) {
            self.state = state
            self.position = position
            self.duration = duration
        }
    }

    package struct TextField: Codable, Equatable, Sendable {
        /// Empty for a password.
        package var text: String
        package var maximumLength: Int?
        package var masked: Bool

        package init(text: String, maximumLength: Int?, masked: Bool) {
            self.text = text
            self.maximumLength = maximumLength
            self.masked = masked
        }
    }

    package var power: Power
    /// Left out on the home screen.
    package var app: RemoteApp?
    /// True if the device refuses to say which app is in front.
    package var appIsUnknown: Bool?
    package var screensaver: String?
    package var channel: RemoteChannel?
    package var playback: Playback?
    package var volume: Int?
    package var muted: Bool?
    /// Present while a field on the TV can be edited.
    package var textField: TextField?
    package var isTV = false
    package var canFindRemote = false
    package var canListen = false
    /// Why nothing is known, and what to do about it.
    package var problem: String?

    package init(power: Power) { self.power = power }

    package init(unknownBecause failure: Failure?) {
        power = .unknown
        problem = failure?.description
    }
}

/// An app's picture: PNG, JPEG or WebP.
package struct AppIcon: Sendable {
    package let mimeType: String
    package let bytes: [UInt8]

    package init(mimeType: String, bytes: [UInt8]) {
        self.mimeType = mimeType
        self.bytes = bytes
    }
}
