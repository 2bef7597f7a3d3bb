import HearthBase

/// Media as one player gets or reports it: a single address, in a format that it takes.
package struct Track: Codable, Equatable, Sendable {
    package struct SubtitleOption: Codable, Equatable, Sendable {
        package let url: String
        package let language: String?
        package let name: String

        package init(url: String, language: String?, name: String) {
            self.url = url
            self.language = language
            self.name = name
        }
    }

    package var url: String
    package var kind: MediaKind
    package var title: String?
    package var mimeType: String?
    package var artist: String?
    package var album: String?
    package var artwork: String?
    /// The address of the subtitles to show: SRT, unless they are one of `subtitleOptions`.
    package var subtitles: String?
    /// For a player that takes them all, as WebVTT. They are not saved.
    package var subtitleOptions: [SubtitleOption]?
    /// True for HLS in fragments of MP4, which some players must be told. It is not saved.
    package var hasMP4Segments: Bool?
    /// In seconds.
    package var duration: Double?
    package var size: Int64?
    package var sampleRate: Int?
    /// The fourth field of a protocolInfo, for players that speak DLNA.
    package var dlnaFeatures: String?

    package init(url: String, kind: MediaKind = .audio, title: String? = nil, mimeType: String? = nil) {
        self.url = url
        self.kind = kind
        self.title = title
        self.mimeType = mimeType
    }

    package mutating func describe(_ transfer: Transfer) { dlnaFeatures = transfer.features.description }

    /// The file extension for its type, for players that go by the address.
    package var fileExtension: String? {
        let wanted = mimeType.map(MIMEType.canonical)
        return MediaType.all.first { MIMEType.canonical($0.mimeType) == wanted }?.fileExtension
    }

    /// Whether it is at `url`. Some players report an address with its escapes undone.
    package func isAt(_ url: String) -> Bool { self.url == url || self.url.percentDecoded == url.percentDecoded }

    package mutating func takeNames(from other: Track) {
        title = other.title
        artist = other.artist
        album = other.album
        artwork = other.artwork
    }

    /// Shows what a station says it is playing, with the station's name in the album's place.
    package mutating func show(_ playing: StreamTitle) {
        guard let song = playing.title else { return }
        album = playing.album ?? title
        title = song
        artist = playing.artist
    }
}
