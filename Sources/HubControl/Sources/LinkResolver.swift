import HearthBase
import HearthNet
import MediaLibrary
import MediaModel
import MediaReading

/// Finds out what is at an address: a file, a radio station, a playlist, or a web page with media on it.
struct LinkResolver: Sendable {
    /// Of a long playlist, only so many entries are looked at; the others are taken for what their names say.
    static let lookLimit = 10
    private static let playlistTypes: Set<String> = [
        "audio/x-mpegurl", "audio/mpegurl", MIMEType.hls, "audio/x-scpls", "application/pls+xml",
    ]

    var namedBy: Provenance
    let sources: MediaSources
    /// Whether the player shows video, which decides what is taken from a web page.
    var wantsVideo = true

    func items(at text: String, title: String? = nil, depth: Int = 0) async throws -> [MediaItem] {
        let address = try namedBy.checked(text)
        let reply = try await HTTPCall.media(address.description, headers: ["Icy-MetaData": "1"]).stream()
        let head = reply.head
        let type = reply.head.headers.contentType ?? ""
        guard head.isSuccess else {
            throw Failure(
                head.status == 404 ? .notFound : .refused, "\(address) answered with HTTP status \(head.status).",
                hint: "Check the address.")
        }
        let isLive = head.headers.fields.contains { $0.name.lowercased().hasPrefix("icy-") }
        let last = WebAddress(head.url) ?? address
        // Servers give lists every type and name, so the first bytes decide. A station may be slow to send any.
        let opening =
            await attempt("Reading \(address)") {
                try await withDeadline(.seconds(isLive ? 1 : 5), waitingFor: address.host) { try await reply.read() }
            } ?? []
        let isCalledPlaylist =
            Self.playlistTypes.contains(MIMEType.canonical(type))
            || !isLive && [address.path, last.path].contains(where: PlaylistFile.isPlaylist)
        if PlaylistFile.isBeginning(opening, isCalledPlaylist: isCalledPlaylist) {
            return try await playlist(
                Self.entries(in: reply, after: opening, at: last), at: last, title: title, depth: depth)
        }
        if type == "text/html" || type == "application/xhtml+xml", !isLive {
            return try await WebPage.items(at: address, namedBy: namedBy, wantsVideo: wantsVideo)
        }

        var track = Self.guess(address, title: title ?? head.headers["icy-name"]?.trimmed.nonEmpty)
        track.mimeType = track.mimeType ?? MediaType(path: last.path)?.mimeType
        if isCalledPlaylist, !isLive { return [try await probed(Track(url: track.url, title: track.title))] }
        if MediaKind(mimeType: type) != nil && !isCalledPlaylist || MIMEType.canonical(type) == MIMEType.dash {
            track.mimeType = MIMEType.canonical(type)
        }
        guard let kind = track.mimeType.flatMap(MediaKind.init(mimeType:)) ?? (isLive ? .radio : nil) else {
            return [try await probed(track)]
        }
        track.size = isLive ? nil : head.headers.contentLength.map(Int64.init)
        // A file that is sent in chunks still has a name that ends like a file's.
        let isNamedAsFile = MediaType(path: address.path) != nil || MediaType(path: last.path) != nil
        let isEndless = isLive || track.size == nil && !isNamedAsFile
        track.kind = kind == .audio && isEndless ? .radio : kind
        let seeksByBytes = track.size != nil && head.headers["Accept-Ranges"] == "bytes"
        track.describe(.original(mimeType: track.mimeType ?? "", seeksByBytes: seeksByBytes))
        return [item(track)]
    }

    /// The items of a playlist's addresses, in order. One that cannot be used is left out, unless it is the only one.
    func items(of entries: [LocalEntry], depth: Int = 0) async throws -> [[MediaItem]] {
        var outcomes: [Result<[MediaItem], Failure>] = []
        var count = 0
        for entry in entries.prefix(Self.lookLimit) {
            do {
                let items = try await resolver(for: entry).items(
                    at: entry.track.url, title: entry.track.title, depth: depth)
                outcomes.append(.success(Self.completing(items, from: entry.track)))
                count += items.count
                // The entries of a station's playlist are mirrors of one stream.
                if depth > 0, count == 1, items.first?.info.kind == .radio {
                    return [Self.completing(items, from: entry.track)]
                }
            } catch let failure as Failure {
                outcomes.append(.failure(failure))
            }
            try PlayQueue.checkRoom(for: count, limit: Limits.queueEntries)
        }
        let rest = entries.dropFirst(Self.lookLimit)
        outcomes += try await computing(size: rest.count, small: 200) {
            rest.map { resolver(for: $0).guessed($0.track) }
        }

        var firstFailure: Failure?
        let found = zip(entries, outcomes).map { entry, outcome -> [MediaItem] in
            do throws(Failure) { return try outcome.get() } catch {
                if entries.count > 1 { Log.complain("\(entry.track.url) is left out. \(error.message)") }
                firstFailure = firstFailure ?? error
                return []
            }
        }
        count = found.reduce(0) { $0 + $1.count }
        try PlayQueue.checkRoom(for: count, limit: Limits.queueEntries)
        if let firstFailure, count == 0 { throw firstFailure }
        return found
    }

    private func resolver(for entry: LocalEntry) -> LinkResolver {
        var resolver = self
        resolver.namedBy = entry.namer(playedBy: namedBy)
        return resolver
    }

    private func guessed(_ entry: Track) -> Result<[MediaItem], Failure> {
        Result { () throws(Failure) in
            Self.completing([item(Self.guess(try namedBy.checked(entry.url), title: entry.title))], from: entry)
        }
    }

    /// Adds what a playlist says of an entry that turned out to be one item.
    private static func completing(_ items: [MediaItem], from entry: Track) -> [MediaItem] {
        guard items.count == 1, var item = items.first else { return items }
        if item.info.kind != .radio { item.info.duration = entry.duration ?? item.info.duration }
        item.info.artist = entry.artist ?? item.info.artist
        item.info.album = entry.album
        return [item]
    }

    private func item(_ track: Track) -> MediaItem {
        MediaItem(MediaRef(.address(track.url), namedBy: namedBy), track: track)
    }

    /// - Parameter entries: Nil for HLS.
    private func playlist(_ entries: [LocalEntry]?, at address: WebAddress, title: String?, depth: Int) async throws
        -> [MediaItem]
    {
        guard let entries else {
            var track = Self.guess(address, title: title)
            track.mimeType = MIMEType.hls
            return [try await probed(track)]
        }
        guard depth < 3 else {
            throw Failure(
                .limit, "Playlists may lead to playlists at most 3 deep.", hint: "Give the stream's own address.")
        }

        var items = Array(try await items(of: entries, depth: depth + 1).joined())
        guard !items.isEmpty else {
            throw Failure(
                .notFound, "The playlist at \(address) holds nothing that can be played.", hint: "Check the address.")
        }
        if items.count == 1, let title { items[0].info.title = title }
        return items
    }

    /// For media whose name and headers do not tell its kind.
    private func probed(_ track: Track) async throws -> MediaItem {
        var item = item(track)
        let info = await attempt("Probing \(track.url)") {
            try await sources.info(of: .address(track.url), withTimeline: false)
        }
        guard let info, info.audio != nil || info.video != nil else {
            guard track.mimeType != nil else {
                throw Failure(
                    .unsupported, "\(track.url) is not sound, video or a picture.",
                    hint: "Give the address of the media itself.")
            }
            item.info.kind = .video
            return item
        }
        item.info.kind = info.kind
        item.info.duration = info.duration
        item.info.streams = info.streams
        if info.container == "dash" { item.form.mimeType = MIMEType.dash }
        return item
    }

    /// What an address's name says.
    static func guess(_ address: WebAddress, title: String?) -> Track {
        let name = address.path.percentDecoded
        let type = MediaType(path: address.path)?.mimeType
        return Track(
            url: address.description, kind: type.flatMap(MediaKind.init(mimeType:)) ?? .audio,
            title: title ?? name.fileStem.nonEmpty ?? address.host, mimeType: type)
    }

    /// Reads the rest of a playlist. Nil if it is HLS, which is one item.
    private static func entries(in stream: HTTPReplyStream, after opening: [UInt8], at address: WebAddress) async throws
        -> [LocalEntry]?
    {
        let reply = try await withDeadline(.seconds(20), waitingFor: "The playlist's server") {
            try await stream.finish(after: opening, limit: Limits.playlistBytes)
        }
        guard let reply else {
            throw Failure(.limit, "A playlist may have at most \(Limits.describe(bytes: Limits.playlistBytes)).")
        }
        return try await computing(size: reply.body.count) {
            guard reply.body.withUnsafeBytes({ $0.offset(after: "#EXT-X-") }) == nil else { return nil }
            // A playlist from elsewhere names no files here, and no loopback address unless it came from one.
            return try PlaylistFile.webEntries(in: reply.body, from: address)
                .filter { address.isLoopback || !$0.address.isLoopback }
                .map { LocalEntry(address: $0.address.description, title: $0.entry.title, duration: $0.entry.duration) }
        }
    }
}
