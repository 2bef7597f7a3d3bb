import HearthBase
import MediaModel

/// What a receiver has told of itself. It does no input or output.
package struct ReceiverState: Equatable, Sendable {
    package struct App: Equatable, Sendable {
        package static let defaultMediaReceiver = "CC1AD845"
        private static let backdrop = "E8C28D3C"

        package let id: String
        package let name: String?
        /// Whether it can be asked what it plays, and be paused.
        package let speaksMedia: Bool
        let sessionID: String
        let transportID: String

        package var isDefaultMediaReceiver: Bool { id == Self.defaultMediaReceiver }

        /// Nil for the picture that an idle device shows.
        init?(_ json: JSON) {
            guard let id = json["appId"]?.string, let sessionID = json["sessionId"]?.string, id != Self.backdrop,
                json["isIdleScreen"]?.bool != true
            else { return nil }
            self.id = id
            self.sessionID = sessionID
            name = json["displayName"]?.line
            transportID = json["transportId"]?.string ?? sessionID
            speaksMedia = (json["namespaces"]?.items ?? []).contains {
                $0["name"]?.string == CastMessage.Namespace.media.name
            }
        }
    }

    /// From 0 to 100.
    package private(set) var volume: Int?
    package private(set) var isMuted: Bool?
    /// True where only the TV or the amplifier sets the volume.
    package private(set) var hasFixedVolume = false
    package private(set) var app: App?
    /// What that app plays, or last played. A receiver tells only once why something ended.
    package private(set) var media: MediaSession?

    package init() {}

    /// Takes any message that the receiver sent.
    package mutating func take(_ body: JSON, in namespace: CastMessage.Namespace, from source: String) {
        switch (namespace, body["type"]?.string) {
        case (.receiver, "RECEIVER_STATUS"):
            if let status = body["status"] { take(receiverStatus: status) }
        case (.media, "MEDIA_STATUS") where source == app?.transportID:
            if let status = body["status"]?.items.first {
                media = MediaSession(status, following: media)
            } else {
                media?.end()
            }
        case (.connection, "CLOSE") where source == app?.transportID:
            change(to: nil)
        default: break
        }
    }

    private mutating func take(receiverStatus status: JSON) {
        if let loudness = status["volume"] {
            volume = loudness["level"]?.number.map { Int(clamping: min(max($0, 0), 1) * 100) } ?? volume
            isMuted = loudness["muted"]?.bool ?? isMuted
            hasFixedVolume = loudness["controlType"]?.string.map { $0 == "fixed" } ?? hasFixedVolume
        }
        change(to: status["applications"]?.items.lazy.compactMap(App.init).first)
    }

    private mutating func change(to other: App?) {
        if other?.sessionID != app?.sessionID { media = nil }
        app = other
    }
}

extension JSON {
    /// Text to show, of a length that any page can hold.
    var line: String? { string?.line(atMost: 500) }
}
