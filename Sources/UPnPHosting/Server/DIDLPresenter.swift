import HearthBase
import HearthNet
import HubLocal
import MediaLibrary
import MediaModel
import MediaReading
import UPnPKit

/// Describes the library's objects to one client, with addresses on the interface that it asked at.
struct DIDLPresenter: Sendable {
    private static let convertedForms: [MediaType.Kind: (fileExtension: String, info: ProtocolInfo)] = {
        func info(_ mimeType: String, profile: String?) -> ProtocolInfo {
            let isPicture = mimeType == "image/jpeg"
            var features = Transfer.converted(isPicture: isPicture, seeksByTime: !isPicture, seeksByBytes: false)
                .features
            features.profile = profile
            return ProtocolInfo(mimeType: mimeType, features: features)
        }
        return [
            .audio: ("mp3", info("audio/mpeg", profile: "MP3")), .video: ("ts", info("video/mpeg", profile: nil)),
            .photo: ("jpg", info("image/jpeg", profile: "JPEG_LRG")),
        ]
    }()

    let quirks: ClientQuirks
    private let origin: String
    private let settings: LibrarySettings

    init(for request: HTTPRequest, settings: LibrarySettings) {
        quirks = ClientQuirks(for: request)
        origin = "http://\(request.local)"
        self.settings = settings
    }

    /// How this client's pages are written.
    ///
    /// - Parameter container: The id of the container that lists the objects; nil for their homes.
    func style(in container: String?, filter: DIDLFilter) -> PageStyle {
        // All Tracks is the home of what it lists, and so shares its entries with searches.
        let isHome = container == LibraryView.tracks.rawValue
        var style = PageStyle(
            name: "DIDL \(origin) \(quirks.number) \(filter.name)", container: isHome ? nil : container
        ) {
            DIDL.escaped(try describe($0, in: container), filter: filter)
        }
        if quirks.bookmarkUnit != nil {
            style.isLasting = { if case .file(let file) = $0 { file.kind != .video } else { true } }
        }
        return style
    }

    /// - Parameter container: The id of the container that lists it; nil for its home.
    func describe(_ object: LibraryObject, in container: String? = nil) throws -> DIDLObject {
        let (path, parent) = object.place(in: container)
        var didl = DIDLObject(id: path.text, parentID: parent, title: quirks.text(object.title), upnpClass: "")
        switch object {
        case .container(let container): add(container, to: &didl)
        case .file(let file): try add(file, to: &didl)
        case .link(_, _, let item): Self.add(item, to: &didl)
        }
        if path.container != nil, !didl.isContainer { didl.refID = object.id.description }
        return didl
    }

    /// Fills in a playlist's entry from what was saved with it. A file that is not in the library has no address.
    static func add(_ item: PlaylistItem, to didl: inout DIDLObject) {
        let classes: [MediaKind: String] = [
            .video: DIDLClass.video, .image: DIDLClass.photo, .radio: DIDLClass.broadcast,
        ]
        didl.upnpClass = classes[item.kind] ?? DIDLClass.track
        didl.creator = item.artist
        didl.album = item.album
        didl.artists = item.artist.map { [.init($0)] } ?? []
        didl.artwork = item.artwork.map { [.init($0)] } ?? []
        guard item.isRemote else { return }
        let info = ProtocolInfo(mimeType: item.knownType ?? "audio/mpeg")
        didl.resources = [DIDLResource(url: item.location, protocolInfo: info, duration: item.duration)]
    }

    private func add(_ container: LibraryContainer, to didl: inout DIDLObject) {
        didl.upnpClass = container.kind?.upnpClass ?? DIDLClass.folder
        didl.childCount = container.childCount
        didl.creator = container.artist.map(quirks.text)
        didl.artists = didl.creator.map { [.init($0), .init($0, role: "AlbumArtist")] } ?? []
        didl.genre = container.genre.map(quirks.text)
        didl.date = container.date
        didl.artwork = artwork(container.art)
    }

    private func add(_ file: LibraryFile, to didl: inout DIDLObject) throws {
        didl.upnpClass = file.kind.upnpClass
        didl.artwork = artwork(file.art)
        addTags(of: file, to: &didl)
        var main = resource(of: file)
        didl.resources = [main] + file.otherForms.map(resource)
        if file.type.mimeType == "video/mp2t" {
            for profile in quirks.transportStreamProfiles {
                main.protocolInfo = ProtocolInfo(mimeType: "video/mpeg", features: DLNAFeatures(profile: profile))
                didl.resources.append(main)
            }
        }
        if let converted = converted(file) { didl.resources.append(converted) }
        if file.type.kind != .audio, let art = file.art {
            didl.resources.append(
                resource(.thumbnail(art, .small), "image/jpeg", profile: Thumbnails.Size.small.dlnaProfile))
        }
        addSubtitles(of: file, to: &didl)
        if file.type.kind == .video, let unit = quirks.bookmarkUnit, let seconds = try settings.bookmark(in: file.id) {
            didl.samsungInfo = "BM=\(seconds * unit.rawValue)"
        }
    }

    private static let roles: KeyValuePairs<CreditRole, String?> = [
        .artist: nil, .albumArtist: "AlbumArtist", .composer: "Composer", .conductor: "Conductor",
    ]

    private func addTags(of file: LibraryFile, to didl: inout DIDLObject) {
        let tags = file.details
        didl.creator = tags.artist.map(quirks.text)
        didl.album = tags.album.map(quirks.text)
        for (role, name) in Self.roles {
            didl.artists += tags.names(as: role).map { .init(quirks.text($0), role: name) }
        }
        let genres = tags.names(as: .genre).map(quirks.text)
        didl.genre = genres.first
        didl.otherGenres = Array(genres.dropFirst())
        didl.date = file.kind == .photo ? tags.date.map { String($0.prefix(10)) } : tags.date
        if file.isEpisode {
            didl.episode = .init(series: didl.album, season: tags.disc, number: tags.track)
        } else {
            didl.trackNumber = tags.track
            didl.discNumber = tags.disc
        }
    }

    private func resource(of file: LibraryFile) -> DIDLResource {
        let tags = file.details
        var form = resource(
            .media(file.id, extension: file.type.fileExtension), file.type.mimeType, profile: file.dlnaProfile)
        form.size = Int64(file.size)
        form.duration = tags.duration
        form.bitrate = tags.bitsPerSecond.map { $0 / 8 }
        form.sampleRate = tags.sampleRate
        form.bitsPerSample = tags.bitsPerSample
        form.channels = tags.channels
        if let width = tags.width, let height = tags.height { form.resolution = "\(width)x\(height)" }
        return form
    }

    /// A form for a TV that cannot play the original. Any TV plays MP3.
    private func converted(_ file: LibraryFile) -> DIDLResource? {
        let isMP3 = ([file] + file.otherForms).contains { $0.type.mimeType == "audio/mpeg" }
        guard !isMP3, let (ending, info) = Self.convertedForms[file.type.kind] else {
            return nil
        }
        let url = LibraryRoute.converted(file.id, extension: ending).url(at: origin)
        return DIDLResource(url: url, protocolInfo: info, duration: file.details.duration)
    }

    /// The first file is offered in every vendor's form; the others only as resources.
    private func addSubtitles(of file: LibraryFile, to didl: inout DIDLObject) {
        guard !file.subtitles.isEmpty else { return }
        didl.subtitleURL = file.shownSubtitles(at: origin)
        didl.subtitles = file.subtitleFiles(at: origin)
        if quirks.needsDotForSubtitles, !didl.title.contains(".") { didl.title += "." }
    }

    private func artwork(_ id: Int?) -> [DIDLObject.Artwork] {
        guard let id else { return [] }
        return [Thumbnails.Size.small, .medium].map {
            .init(LibraryRoute.thumbnail(id, $0).url(at: origin), profile: $0.dlnaProfile)
        }
    }

    private func resource(_ route: LibraryRoute, _ mimeType: String, profile: String?) -> DIDLResource {
        let info = ProtocolInfo(
            mimeType: quirks.mimeType(mimeType), features: .file(mimeType: mimeType, profile: profile))
        return DIDLResource(url: route.url(at: origin), protocolInfo: info)
    }
}

extension Thumbnails.Size {
    var dlnaProfile: String { self == .small ? "JPEG_TN" : "JPEG_SM" }
}

extension LibraryFile {
    /// Only where the details leave no doubt: a wrong profile is worse than none.
    var dlnaProfile: String? {
        func fits(_ width: Int, _ height: Int) -> Bool {
            (details.width ?? .max) <= width && (details.height ?? .max) <= height
        }
        return switch type.mimeType {
        case "audio/mpeg" where (details.sampleRate ?? 0) >= 32_000: "MP3"
        case "image/jpeg" where fits(640, 480): "JPEG_SM"
        case "image/jpeg" where fits(1024, 768): "JPEG_MED"
        case "image/jpeg" where fits(4096, 4096): "JPEG_LRG"
        case "image/png" where fits(4096, 4096): "PNG_LRG"
        default: nil
        }
    }
}
