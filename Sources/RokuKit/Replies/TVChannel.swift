import HearthNet

/// A channel of a TV's tuner.
package struct TVChannel: Equatable, Sendable {
    /// Text such as `14.3`.
    package let number: String
    package let name: String?
    package let isHidden: Bool
    /// The programme on air; only the tuned channel tells it.
    package let program: String?
    /// In dBm; nil where the TV says `n/a`.
    package let signalStrength: Int?

    private init?(_ element: XMLElement) {
        guard let number = element.text(of: "number") else { return nil }
        self.number = number
        name = element.text(of: "name")
        isHidden = element.flag("user-hidden") ?? false
        program = element.text(of: "program-title")
        signalStrength = element.text(of: "signal-strength").flatMap { Int($0) }
    }

    package static func list(parsing body: [UInt8]) throws -> [TVChannel] {
        try XMLElement.reply(body, root: "tv-channels").children("channel").compactMap(TVChannel.init)
    }

    /// Nil when the tuner has no channel.
    package static func active(parsing body: [UInt8]) throws -> TVChannel? {
        try XMLElement.reply(body, root: "tv-channel").child("channel").flatMap(TVChannel.init)
    }

    /// Systems differ in which name they read, and `ch` alone stopped working in 2024.
    package static func request(tuningTo number: String) -> ECPRequest {
        .launch(app: RokuApp.tunerID, parameters: ["ch": number, "chan": number, "lcn": number])
    }
}
