import HearthBase
import HubLocal
import MediaLibrary
import MediaModel
import UPnPKit

/// A DIDL property as the library knows it.
enum SearchProperty {
    case field(Filter.Field)
    case upnpClass, id, parentID, protocolInfo
    /// One that no object here has. Searches find originals only, so `@refID` is among these.
    case absent

    private static let fields: KeyValuePairs<String, Filter.Field> = [
        "dc:title": .title, "dc:creator": .creator, "upnp:artist": .artist, "upnp:albumArtist": .albumArtist,
        "upnp:album": .album, "upnp:genre": .genre, "dc:date": .date, "upnp:originalTrackNumber": .track,
        "upnp:originalDiscNumber": .disc, "res@size": .size, "res@duration": .duration,
    ]
    private static let byName: [String: SearchProperty] = [
        "upnp:class": .upnpClass, "@id": .id, "@parentid": .parentID, "res@protocolinfo": .protocolInfo,
        "res": .protocolInfo, "upnp:artist[@role=albumartist]": .field(.albumArtist),
        "upnp:artist[@role=performer]": .field(.creator), "upnp:artist[@role=composer]": .field(.composer),
        "upnp:artist[@role=conductor]": .field(.conductor), "upnp:author": .field(.composer),
        "upnp:author[@role=composer]": .field(.composer),
    ].merging(fields.map { ($0.key.lowercased(), .field($0.value)) }) { $1 }

    static let sortCapabilities = fields.map(\.key).joined(separator: ",")
    static let searchCapabilities =
        sortCapabilities + ",upnp:artist@role,upnp:class,res@protocolInfo,@id,@parentID,@refID"

    /// - Parameter name: In lower case.
    init(_ name: String) { self = Self.byName[name] ?? .absent }

    var exists: Filter {
        switch self {
        case .field(let field): .exists(field)
        case .upnpClass, .id, .parentID: .everything
        case .protocolInfo: .kinds(Set(ObjectKind.playable))
        case .absent: .nothing
        }
    }

    func compare(_ comparison: Filter.Comparison, _ value: String) -> Filter {
        switch self {
        case .field(.duration):
            return ClockTime.parse(value).map { .compare(.duration, comparison, String(Int($0 * 1000))) } ?? .nothing
        case .field(let field): return .compare(field, comparison, value)
        case .upnpClass: return .kinds(Set(ObjectKind.searchable.filter { comparison.holds($0.upnpClass, value) }))
        case .protocolInfo:
            let types = MediaType.all.filter { comparison.holds("http-get:*:\($0.mimeType):*", value) }
            return .extensions(types.map(\.fileExtension))
        case .id, .parentID:
            guard comparison == .equals, let id = ObjectPath(value)?.object else { return .nothing }
            if case .id = self { return .object(id) }
            return .child(of: id)
        case .absent: return .nothing
        }
    }
}

extension Filter.Comparison {
    fileprivate func holds(_ actual: String, _ wanted: String) -> Bool {
        let actual = actual.lowercased()
        let wanted = wanted.lowercased()
        return switch self {
        case .equals: actual == wanted
        case .contains: wanted.isEmpty || actual.contains(wanted)
        case .startsWith: actual.hasPrefix(wanted)
        case .less: actual < wanted
        case .lessOrEqual: actual <= wanted
        case .greater: actual > wanted
        case .greaterOrEqual: actual >= wanted
        }
    }
}

extension ObjectKind {
    var upnpClass: String {
        switch self {
        case .audio, .spare: DIDLClass.track
        case .spoken: DIDLClass.audiobook
        // Strict clients refuse any class that the standard lacks.
        case .book, .series, .season: DIDLClass.anyAlbum
        case .video: DIDLClass.video
        case .photo, .artwork: DIDLClass.photo
        case .skipped: DIDLClass.item
        case .playlist: DIDLClass.playlist
        case .folder: DIDLClass.folder
        case .person: DIDLClass.artist
        case .album: DIDLClass.album
        case .genre: DIDLClass.genre
        case .month: DIDLClass.photoAlbum
        }
    }
}
