import HubCore
import MediaModel

/// What a browser says when it offers itself as a player.
package struct TabOffer: Codable, Sendable {
    /// Chosen by the browser, and the same each time, so that its queue is still there after a reload.
    package var tab: String
    package var name: String
    /// The MIME types that it plays. `application/sdp` stands for a live screen by WebRTC.
    package var types: [String]
    /// Codecs, by ffmpeg's names, that it cannot decode.
    package var refusedCodecs: [String]?
    /// Those that it can, with `-10` after a name for 10 bits. Left out, the usual ones are assumed.
    package var codecs: [String]?
    package var showsHDR: Bool?
    /// Whether it plays the hub's HLS in fragments of MP4, by Media Source Extensions.
    package var hasMediaSource: Bool?
}

/// What the hub tells a tab to do.
package struct TabCommand: Codable, Equatable, Sendable {
    package enum Action: String, Codable, CaseIterable, Sendable {
        /// The first, which names the device that the tab has become.
        case hello
        case play, pause, resume, stop, seek, volume
        /// Brings the subtitles that were not ready for `play`.
        case subtitles
    }

    /// Rises with each command.
    package var serial = 0
    package var action: Action
    package var device: String?
    package var track: Track?
    /// The track's subtitles as SRT, since a page may not read them from another port.
    package var subtitles: String?
    package var position: Double?
    package var volume: Int?
    package var muted: Bool?
}

/// What a tab says of itself.
package struct TabReport: Codable, Equatable, Sendable {
    package var tab: String
    /// That of the last command that it has carried out.
    package var serial: Int
    package var state: PlaybackState
    package var track: Track?
    package var position: Double?
    package var volume: Int
    package var muted: Bool
    /// Whether it stopped because the track ran out.
    package var ended: Bool?
    package var problem: String?
    /// Whether that problem is only that nobody has tapped its page.
    package var needsTap: Bool?
}
