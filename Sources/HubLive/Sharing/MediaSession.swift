import Realtime

/// A WebRTC connection that was set up by WHIP or WHEP, for the front end that speaks those.
package struct MediaSession: Sendable {
    /// Names it in its address.
    package let id: String
    private let connection: any WebRTCSession

    init(id: String, connection: any WebRTCSession) {
        self.id = id
        self.connection = connection
    }

    package var answer: String { connection.answer }
    package var iceTag: String { connection.iceTag }

    /// See `WebRTCSession.update(withICE:)`.
    package func update(withICE fragment: String) throws -> String? { try connection.update(withICE: fragment) }
    package func end() { connection.close() }
}

/// A viewer's WebRTC offer.
package struct ViewingOffer: Sendable {
    let text: String
    /// Whether the picture is shown at once even while sound plays, and so runs ahead of it.
    let wantsLowDelay: Bool

    package init(_ text: String, wantsLowDelay: Bool = false) {
        self.text = text
        self.wantsLowDelay = wantsLowDelay
    }
}
