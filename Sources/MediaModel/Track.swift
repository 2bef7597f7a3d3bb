import UPnPKit

package enum MediaKind: String, Codable, CaseIterable, Sendable {
    case audio, video, image
    /// A live stream, which has no end and cannot be sought.
    case radio
}

/// Media as one player gets or reports it: a single address, in a format that it takes.
package struct Track: Codable, Equatable, Sendable {
    package var url: String
    package var kind: MediaKind
    package var title: String?
    package var mimeType: String?
    package var artist: String?
    package var album: String?
    package var artwork: String?
    /// The address of SRT subtitles.
    package var subtitles: String?
    /// In seconds.
    package var duration: Double?
    package var size: Int64?
    package var sampleRate: Int?
    /// The fourth field of a protocolInfo, for players that speak DLNA.
    package var dlnaFeatures: String?

    package init(url: String, kind: MediaKind = .audio, title: String? = nil, mimeType: String? = nil) {
        (self.url, self.kind, self.title, self.mimeType) = (url, kind, title, mimeType)
    }
}

/// What a player can fetch and decode. The hub converts or relays whatever else it is asked to play.
package struct PlayerFormats: Sendable {
    /// Empty if the player does not say, in which case everything is tried as it is.
    package var accepted: [ProtocolInfo]
    package var fetchesHTTPS: Bool
    /// Whether an address must end in a file extension.
    package var needsExtension = false
    /// Codecs, by ffmpeg's names, that it cannot decode even in a container that it accepts.
    package var refusedCodecs: Set<String> = []
    package var highestSampleRate: Int?

    package init(accepted: [ProtocolInfo], fetchesHTTPS: Bool) {
        (self.accepted, self.fetchesHTTPS) = (accepted, fetchesHTTPS)
    }

    package init(mimeTypes: [String], fetchesHTTPS: Bool) {
        self.init(accepted: mimeTypes.map { ProtocolInfo(mimeType: $0) }, fetchesHTTPS: fetchesHTTPS)
    }
}
