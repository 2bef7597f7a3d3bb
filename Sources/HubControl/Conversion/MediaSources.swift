import Glibc
import HearthBase
import HearthNet
import HubCore
import MediaLibrary
import MediaModel
import MediaReading
import Synchronization

/// Opens what items name, and finds out what is inside. The latest findings are kept.
final class MediaSources: Sendable {
    /// A photo's orientation and size lie within this much of its start.
    private static let photoHeadBytes = 256 << 10
    /// The types that each of ffmpeg's containers may rightly go by, the likeliest first.
    private static let containerTypes = [
        "mov": ["video/mp4", "audio/mp4", "video/quicktime", "video/3gpp"],
        "matroska": ["video/x-matroska", "audio/x-matroska", "video/webm", "audio/webm"],
        "mpegts": ["video/mp2t", "video/mpeg"], "mpeg": ["video/mpeg"], "avi": ["video/x-msvideo", "video/divx"],
        "flv": ["video/x-flv"], "hls": [MIMEType.hls], "dash": [MIMEType.dash],
    ]

    private let mediaPort: MediaPort
    private let probe = MediaProbe()
    private let recent = Mutex(RecentValues<MediaInfo>(capacity: 32, lifetime: .seconds(600)))

    init(mediaPort: MediaPort) { self.mediaPort = mediaPort }

    func prepare() { probe.prepare() }

    /// - Parameter location: An address, or a path on the media port.
    func input(at location: String, headers: [String: String] = [:]) async throws -> MediaInput {
        guard location.hasPrefix("/") else { return .address(location, headers: headers) }
        if [CastFiles.prefix, MediaPort.libraryPrefix].contains(where: location.hasPrefix) {
            let response = try await mediaPort.respond(to: HTTPRequest("HEAD", location))
            guard response.status != Failure.Kind.unavailable.httpStatus else {
                throw Failure(.unavailable, "Its disk does not answer.", hint: "`hearthcast media` names it.")
            }
            // A track of a CD image has no file of its own.
            if case .stream = response.body { return .address(try mediaPort.loopbackOrigin() + location) }
            guard case .file(let file, _) = response.body else {
                throw Failure(.notFound, "Its file has gone, or cannot be read.")
            }
            // A file that the command line handed over may be closed to any program that the hub starts.
            if try await file.disk.run({ access(MediaInput.file(file).location, R_OK) == 0 }) { return .file(file) }
        }
        return .address(try mediaPort.loopbackOrigin() + location)
    }

    func info(of input: MediaInput, withTimeline: Bool) async throws -> MediaInfo {
        if let known = recent.withLock({ $0[input.identity] }), known.timeline != nil || !withTimeline { return known }
        let info = try await probe.report(on: input, withTimeline: withTimeline).info
        recent.withLock { $0[input.identity] = info }
        return info
    }

    /// The item with the streams, the length and the type that its media really has.
    func examined(_ item: MediaItem, withTimeline: Bool) async throws -> MediaItem {
        let input = try await input(at: item.form.url, headers: item.form.headers)
        guard item.info.kind != .image else { return try await examined(photo: item, input) }
        let found = try await info(of: input, withTimeline: withTimeline)
        var item = item
        if item.info.kind == .video, found.video == nil { item.info.kind = .audio }
        item.info.streams = found.streams.filter { item.info.kind == .video || $0.kind == .audio }
        item.info.container = found.container
        item.info.timeline = found.timeline
        if item.info.kind != .radio { item.info.duration = found.duration ?? item.info.duration }
        if let types = found.container.flatMap({ Self.containerTypes[$0] }),
            item.form.mimeType.map({ types.contains(MIMEType.canonical($0)) }) != true
        {
            item.form.mimeType = types.first { MediaKind(mimeType: $0) == item.info.kind } ?? types.first
        }
        return item
    }

    /// Gives the first few videos among some files their length and title, which tags do not tell.
    func described(_ items: [MediaItem]) async -> [MediaItem] {
        var items = items
        let places = items.indices.lazy.filter {
            items[$0].ref.path.flatMap(MediaType.init(path:)).map(StreamProbe.isNeeded) == true
        }
        var named: [(place: Int, title: String?)] = []
        for place in Array(places.prefix(LocalMedia.mostProbes)) {
            let found = await attempt("Probing") {
                try await info(of: input(at: items[place].form.url), withTimeline: items.count == 1)
            }
            items[place].info.duration = found?.duration
            named.append((place, found?.title))
        }
        let titles = StreamProbe.titles(ofFiles: named.map { (items[$0.place].ref.path ?? "", $0.title) })
        for case (let video, let title?) in zip(named, titles) { items[video.place].info.title = title }
        return items
    }

    private func examined(photo: MediaItem, _ input: MediaInput) async throws -> MediaItem {
        @Sendable func examine(_ source: (Int, Int) throws -> [UInt8]) throws -> (MediaStream?, String?) {
            (try ImageHeader.stream(using: source), ImageHeader.mimeType(of: try source(0, 32)))
        }
        let stream: MediaStream?
        let type: String?
        switch input {
        case .file(let file): (stream, type) = try await file.disk.run { try examine(file.read) }
        case .address(let url, _):
            let head = try await withDeadline(.seconds(30), waitingFor: "The photo's server") {
                try await HTTPCall.media(url).stream().read(atLeast: Self.photoHeadBytes)
            }
            (stream, type) = try await offload { try examine { Array(head.dropFirst($0).prefix($1)) } }
        }
        guard let type else { throw Failure(.invalid, "It is damaged, or is no photo.") }
        var item = photo
        item.info.streams = [stream].compactMap(\.self)
        item.form.mimeType = type
        return item
    }
}
