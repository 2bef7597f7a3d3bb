import MediaModel

/// An item or container in a DIDL-Lite document, UPnP's description of media.
package struct DIDLObject: Equatable, Sendable, Codable {
    package struct Artist: Equatable, Sendable, Codable {
        package var name: String
        /// Such as `AlbumArtist` or `Composer`; nil for the track's own artist.
        package var role: String?

        package init(_ name: String, role: String? = nil) {
            self.name = name
            self.role = role
        }
    }

    package struct Artwork: Equatable, Sendable, Codable {
        package var url: String
        /// Such as `JPEG_TN`.
        package var profile: String?

        package init(_ url: String, profile: String? = nil) {
            self.url = url
            self.profile = profile
        }
    }

    package struct Episode: Equatable, Sendable, Codable {
        let series: String?
        let season: Int?
        let number: Int?

        package init(series: String?, season: Int?, number: Int?) {
            self.series = series
            self.season = season
            self.number = number
        }
    }

    package var id: String
    package var parentID: String
    package var title: String
    /// Such as `object.item.audioItem.musicTrack`; see `DIDLClass`.
    package var upnpClass: String
    package var refID: String?
    package var childCount: Int?
    package var creator: String?
    package var artists: [Artist] = []
    package var album: String?
    package var genre: String?
    /// Those after the first, when we write it.
    package var otherGenres: [String]?
    package var episode: Episode?
    /// `YYYY-MM-DD` when we write it.
    package var date: String?
    package var trackNumber: Int?
    package var discNumber: Int?
    package var artwork: [Artwork] = []
    package var resources: [DIDLResource] = []
    /// The address of SRT subtitles. It is written in every vendor's form, and read from any.
    package var subtitleURL: String?
    /// All of its subtitles, as resources with their languages.
    package var subtitles: [SubtitleFile] = []
    /// Samsung's `sec:dcmInfo`, which carries the resume point as `BM=n`.
    package var samsungInfo: String?
    /// Sonos's `r:streamContent`: what a radio station is playing.
    package var streamContent: String?
    /// Sonos's `desc` element, which names the service that the item belongs to.
    package var sonosService: String?

    package init(id: String, parentID: String, title: String, upnpClass: String) {
        self.id = id
        self.parentID = parentID
        self.title = title
        self.upnpClass = upnpClass
    }

    package var isContainer: Bool { upnpClass.hasPrefix(DIDLClass.container) }

    /// The artist to show. Where several are listed, the creator may name them all.
    package var artist: String? {
        let own = artists.filter { $0.role == nil }
        if own.count > 1, let creator, own.allSatisfy({ creator.contains($0.name) }) { return creator }
        return own.first?.name ?? creator ?? artists.first?.name
    }

    /// What takes its memory.
    var texts: [String?] {
        var texts: [String?] = [
            id, parentID, title, upnpClass, refID, creator, album, genre, date, subtitleURL, samsungInfo, streamContent,
            sonosService,
        ]
        for artist in artists { texts += [artist.name, artist.role] }
        for picture in artwork { texts += [picture.url, picture.profile] }
        for file in subtitles { texts += [file.url, file.language] }
        for form in resources { texts += [form.url, form.protocolInfo.mimeType, form.protocolInfo.details] }
        return texts
    }

    package var duration: Double? { resources.lazy.compactMap(\.duration).first }
}

/// One form in which an object can be fetched.
package struct DIDLResource: Equatable, Sendable, Codable {
    package var url: String
    package var protocolInfo: ProtocolInfo
    package var size: Int64?
    /// In seconds.
    package var duration: Double?
    /// Bytes a second by the standard, though some servers send bits.
    package var bitrate: Int?
    package var sampleRate: Int?
    package var bitsPerSample: Int?
    package var channels: Int?
    /// Such as `1920x1080`.
    package var resolution: String?

    package init(url: String, protocolInfo: ProtocolInfo, size: Int64? = nil, duration: Double? = nil) {
        self.url = url
        self.protocolInfo = protocolInfo
        self.size = size
        self.duration = duration
    }
}

/// The values of `upnp:class` in use.
package enum DIDLClass {
    package static let item = "object.item"
    package static let audio = "object.item.audioItem"
    package static let track = "object.item.audioItem.musicTrack"
    package static let audiobook = "object.item.audioItem.audioBook"
    package static let broadcast = "object.item.audioItem.audioBroadcast"
    package static let video = "object.item.videoItem"
    package static let image = "object.item.imageItem"
    package static let photo = "object.item.imageItem.photo"
    package static let container = "object.container"
    package static let folder = "object.container.storageFolder"
    package static let album = "object.container.album.musicAlbum"
    package static let anyAlbum = "object.container.album"
    package static let photoAlbum = "object.container.album.photoAlbum"
    package static let artist = "object.container.person.musicArtist"
    package static let genre = "object.container.genre.musicGenre"
    package static let playlist = "object.container.playlistContainer"
}
