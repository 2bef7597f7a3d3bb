import HearthStore
import MediaModel
import MediaReading

/// Something in a saved playlist, with enough about it to be shown while its file or server is away.
package struct PlaylistItem: Codable, Equatable, Sendable {
    /// An absolute path, or an address on the network.
    package var location: String
    package var title: String
    package var artist: String?
    package var album: String?
    /// In seconds.
    package var duration: Double?
    package var mimeType: String?
    /// The address of its cover.
    package var artwork: String?
    /// The DIDL with which a UPnP controller added it, to be given back as it came.
    package var metadata: String?

    package init(
        location: String, title: String, artist: String? = nil, album: String? = nil, duration: Double? = nil,
        mimeType: String? = nil, artwork: String? = nil
    ) {
        self.location = location
        self.title = title
        self.artist = artist
        self.album = album
        self.duration = duration
        self.mimeType = mimeType
        self.artwork = artwork
    }

    package init(path: String, title: String, type: MediaType, details: MediaDetails) {
        self.init(
            location: path, title: title, artist: details.artist, album: details.album, duration: details.duration,
            mimeType: type.mimeType)
    }

    package init(_ entry: PlaylistFile.Entry) {
        self.init(location: entry.location, title: entry.title ?? entry.location, duration: entry.duration)
    }

    package init(_ entry: LocalMedia.Entry) {
        switch entry {
        case .file(let file): self.init(path: file.path, title: file.title, type: file.type, details: file.details)
        case .remote(let remote): self.init(remote)
        }
    }

    package var isRemote: Bool { location.utf8.first != UInt8(ascii: "/") }

    /// By its type, or else its address.
    package var knownType: String? { mimeType ?? MediaType(path: String(location.prefix { $0 != "?" }))?.mimeType }

    /// What has neither a type nor a length is taken for a station.
    package var kind: MediaKind {
        knownType.flatMap(MediaKind.init(mimeType:)) ?? (knownType == nil && duration == nil ? .radio : .audio)
    }

    static let columns = "location, title, artist, album, duration, mimeType, artwork, metadata"

    /// Reads `columns`, which come after one other.
    init(row: Row) {
        self.init(
            location: row.text(1), title: row.text(2), artist: row.optionalText(3), album: row.optionalText(4),
            duration: row.optionalDouble(5), mimeType: row.optionalText(6), artwork: row.optionalText(7))
        metadata = row.optionalText(8)
    }
}
