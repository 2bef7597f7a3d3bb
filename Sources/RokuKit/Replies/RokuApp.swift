import HearthNet

/// An installed app, or one of a TV's inputs.
public struct RokuApp: Hashable, Sendable {
    /// A number such as `12`, or text such as `dev` or `tvinput.hdmi1`.
    public let id: String
    /// As the home screen shows it.
    public let name: String

    package static let tunerID = "tvinput.dtv"

    /// Whether it is one of a TV's inputs, such as HDMI 1 or the tuner.
    public var isInput: Bool { id.hasPrefix("tvinput.") }

    package init(id: String, name: String) {
        self.id = id
        self.name = name
    }

    init?(_ element: XMLElement) {
        guard let id = element[attribute: "id"], !id.isEmpty else { return nil }
        self.init(id: id, name: element.text.isEmpty ? id : element.text)
    }

    package static func list(parsing body: [UInt8]) throws -> [RokuApp] {
        try XMLElement.reply(body, root: "apps").children("app").compactMap(RokuApp.init)
    }
}

/// What is on the screen.
package struct ActiveApp: Equatable, Sendable {
    /// Newer systems show the home screen as this app, which is not in the list of apps.
    private static let homeScreenID = "562859"

    /// Nil on the home screen.
    package let app: RokuApp?
    package let screensaver: String?

    package init(parsing body: [UInt8]) throws {
        let document = try XMLElement.reply(body, root: "active-app")
        let element = document.child("app")
        let isHome = element?[attribute: "id"] == Self.homeScreenID || element?[attribute: "type"] == "home"
        app = isHome ? nil : element.flatMap(RokuApp.init)
        screensaver = document.child("screensaver")?.text
    }
}
