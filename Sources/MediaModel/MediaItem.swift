import HearthNet
import MediaLibrary
import UPnPKit

/// Something to play, before it is fitted to a player.
package struct MediaItem: Codable, Equatable, Sendable {
    /// One form in which the media can be fetched.
    package struct Form: Codable, Equatable, Sendable {
        var url: String
        var mimeType: String?
        var size: Int64?
        var sampleRate: Int?
        var dlnaFeatures: String?
    }

    /// Its names and its best form. An address that begins with `/` is a path on the hub's UPnP port, since the
    /// hub's own address depends on the player and may change.
    package var track: Track
    /// Further forms that a server offers.
    var alternatives: [Form] = []
    /// Its path, if it is a file on this machine.
    package var path: String?

    package init(_ track: Track, path: String? = nil) { (self.track, self.path) = (track, path) }

    /// What stays the same from one playing to the next.
    var origin: String { path ?? track.url }

    /// The track in each of its forms, best first.
    var forms: [Track] {
        [track]
            + alternatives.map { form in
                var other = track
                (other.url, other.mimeType, other.size) = (form.url, form.mimeType, form.size)
                (other.sampleRate, other.dlnaFeatures) = (form.sampleRate, form.dlnaFeatures)
                return other
            }
    }
}

extension MediaItem {
    /// An entry of a library. Nil unless it has a form that `isAllowed`: a server's `file:` address is its own affair.
    init?(_ object: DIDLObject, isAllowed: (WebAddress) -> Bool) {
        let kind = MediaKind(object)
        func allowed(_ url: String?) -> String? { url.flatMap { WebAddress($0).map(isAllowed) == true ? $0 : nil } }
        // A video's or song's further resources may be its pictures.
        let usable = object.resources.filter {
            allowed($0.url) != nil && (kind == .image || !$0.protocolInfo.mimeType.hasPrefix("image/"))
        }
        let isOriginal = { (resource: DIDLResource) in !resource.protocolInfo.features.isConverted }
        let forms = (usable.filter(isOriginal) + usable.filter { !isOriginal($0) }).map { Track(object, resource: $0) }
        guard var best = forms.first else { return nil }
        (best.artwork, best.subtitles) = (allowed(best.artwork), allowed(best.subtitles))
        self.init(best)
        alternatives = forms.dropFirst().map {
            Form(
                url: $0.url, mimeType: $0.mimeType, size: $0.size, sampleRate: $0.sampleRate,
                dlnaFeatures: $0.dlnaFeatures)
        }
    }
}

extension MediaKind {
    init?(mimeType: String) {
        switch ProtocolInfo.canonical(mimeType).prefix(while: { $0 != "/" }) {
        case "audio": self = .audio
        case "video": self = .video
        case "image": self = .image
        default: return nil
        }
    }

    init(_ object: DIDLObject) {
        let classes: KeyValuePairs<String, MediaKind> = [
            DIDLClass.broadcast: .radio, DIDLClass.audio: .audio, DIDLClass.video: .video, DIDLClass.image: .image,
        ]
        self =
            classes.first { object.upnpClass.hasPrefix($0.key) }?.value
            ?? object.resources.first.flatMap { MediaKind(mimeType: $0.protocolInfo.mimeType) } ?? .audio
    }
}

extension Track {
    /// The file extension for its type, for players that go by the address.
    var fileExtension: String? {
        let wanted = mimeType.map(ProtocolInfo.canonical)
        return MediaType.all.first { ProtocolInfo.canonical($0.mimeType) == wanted }?.fileExtension
    }

    /// Shows what a station says it is playing, with the station's name in the album's place.
    mutating func show(_ playing: StreamTitle) {
        guard let song = playing.title else { return }
        (album, title, artist) = (playing.album ?? title, song, playing.artist)
    }
}
