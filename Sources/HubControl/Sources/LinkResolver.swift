import HearthNet
import MediaLibrary
import UPnPKit

/// Finds out what is at an address: a file, a radio station, a playlist, or a web page with media on it.
struct LinkResolver: Sendable {
    /// Of a long playlist, only so many entries are looked at; the others are taken for what their names say.
    static let lookLimit = 10
    private static let playlistTypes: Set<String> = [
        "audio/x-mpegurl", "audio/mpegurl", "application/x-mpegurl", "application/vnd.apple.mpegurl", "audio/x-scpls",
        "application/pls+xml",
    ]

    /// Whether addresses on this machine's loopback interface may be named, as only the command line may.
    let allowsLoopback: Bool
    /// Whether the player shows video, which decides what is taken from a web page.
    var wantsVideo = true

    func items(at text: String, title: String? = nil, depth: Int = 0) async throws -> [MediaItem] {
        let address = try checked(text)
        let reply = try await HTTPCall.media(address.description, headers: ["Icy-MetaData": "1"]).stream()
        let (head, type) = (reply.head, reply.head.headers.contentType ?? "")
        guard head.isSuccess else {
            throw Failure(
                head.status == 404 ? .notFound : .refused, "\(address) answered with HTTP status \(head.status).",
                hint: "Check the address.")
        }
        let isLive = head.headers.fields.contains { $0.name.lowercased().hasPrefix("icy-") }
        if Self.playlistTypes.contains(type) || PlaylistFile.isPlaylist(path: address.path) && !isLive {
            return try await playlist(
                await Self.body(of: reply), at: WebAddress(head.url) ?? address, title: title, depth: depth)
        }
        if type == "text/html" || type == "application/xhtml+xml" {
            return try await WebPage.items(at: address, wantsVideo: wantsVideo).map(checked)
        }

        var track = Self.guess(address, title: title ?? head.headers["icy-name"]?.trimmed.nonEmpty)
        if MediaKind(mimeType: type) != nil { track.mimeType = ProtocolInfo.canonical(type) }
        guard let kind = track.mimeType.flatMap(MediaKind.init(mimeType:)) ?? (isLive ? .radio : nil) else {
            return [MediaItem(try await probed(track))]
        }
        track.size = isLive ? nil : head.headers["Content-Length"].flatMap { Int64($0) }
        // A file that is sent in chunks still has a name that ends like a file's.
        track.kind =
            kind == .audio && (isLive || track.size == nil && MediaType(path: address.path) == nil) ? .radio : kind
        var features = DLNAFeatures.file(mimeType: track.mimeType ?? "")
        features.seeksByBytes = track.size != nil && head.headers["Accept-Ranges"] == "bytes"
        track.dlnaFeatures = features.description
        return [MediaItem(track)]
    }

    /// The items of a playlist's addresses, in order. One that cannot be used is left out, unless it is the only one.
    func items(of entries: [Track], depth: Int = 0) async throws -> [[MediaItem]] {
        var (found, count) = ([[MediaItem]](), 0)
        var firstFailure: Failure?
        for (place, entry) in entries.enumerated() {
            do {
                let address = try checked(entry.url)
                let isPlain = place >= Self.lookLimit
                var items =
                    isPlain
                    ? [MediaItem(Self.guess(address, title: entry.title))]
                    : try await items(at: entry.url, title: entry.title, depth: depth)
                if items.count == 1, items[0].track.kind != .radio {
                    items[0].track.duration = entry.duration ?? items[0].track.duration
                }
                if items.count == 1 {
                    (items[0].track.artist, items[0].track.album) = (entry.artist ?? items[0].track.artist, entry.album)
                }
                found.append(items)
                count += items.count
                // The entries of a station's playlist are mirrors of one stream.
                if depth > 0, count == 1, items.first?.track.kind == .radio { return found }
            } catch let failure as Failure {
                if entries.count > 1 { Log.note("\(entry.url) is left out. \(failure.message)") }
                firstFailure = firstFailure ?? failure
                found.append([])
            }
            try PlayQueue.checkRoom(for: count, limit: Limits.queueEntries)
        }
        if let firstFailure, count == 0 { throw firstFailure }
        return found
    }

    func checked(_ text: String) throws(Failure) -> WebAddress {
        guard let address = WebAddress(text) else {
            throw Failure(
                .invalid, "\"\(text)\" is not an address that can be played.",
                hint: "Give one that begins with http:// or https://.")
        }
        guard allowsLoopback || !address.isLoopback else {
            throw Failure(.forbidden, "Only the command line can name an address on the hub's own loopback interface.")
        }
        return address
    }

    private func checked(_ item: MediaItem) throws -> MediaItem {
        _ = try checked(item.track.url)
        var item = item
        item.track.artwork = item.track.artwork.flatMap { try? checked($0).description }
        return item
    }

    private func playlist(_ bytes: [UInt8], at address: WebAddress, title: String?, depth: Int) async throws
        -> [MediaItem]
    {
        if bytes.contains(Array("#EXT-X-".utf8)) {
            var track = Self.guess(address, title: title)
            track.mimeType = "application/vnd.apple.mpegurl"
            return [MediaItem(try await probed(track))]
        }
        guard depth < 3 else {
            throw Failure(
                .limit, "Playlists may lead to playlists at most 3 deep.", hint: "Give the stream's own address.")
        }
        // A playlist from elsewhere names no files here, and no loopback address unless it came from one.
        let entries = try PlaylistFile.parse(bytes).compactMap { entry -> Track? in
            guard let target = WebAddress(entry.location, relativeTo: address), address.isLoopback || !target.isLoopback
            else { return nil }
            return LocalEntry(address: target.description, title: entry.title, duration: entry.duration).track
        }
        var items = Array(try await items(of: entries, depth: depth + 1).joined())
        guard !items.isEmpty else {
            throw Failure(
                .notFound, "The playlist at \(address) holds nothing that can be played.", hint: "Check the address.")
        }
        if items.count == 1, let title { items[0].track.title = title }
        return items
    }

    /// For media whose name and headers do not tell its kind.
    private func probed(_ track: Track) async throws -> Track {
        guard let probe = try? await MediaProbe.of(track.url), probe.audioCodec != nil || probe.videoCodec != nil else {
            if track.mimeType != nil {
                return Track(url: track.url, kind: .video, title: track.title, mimeType: track.mimeType)
            }
            throw Failure(
                .unsupported, "\(track.url) is not sound, video or a picture.",
                hint: "Give the address of the media itself.")
        }
        var track = track
        (track.kind, track.duration) = (
            probe.videoCodec != nil ? .video : probe.duration == nil ? .radio : .audio, probe.duration
        )
        return track
    }

    /// What an address's name says.
    static func guess(_ address: WebAddress, title: String?) -> Track {
        let (name, type) = (address.path.percentDecoded, MediaType(path: address.path)?.mimeType)
        return Track(
            url: address.description, kind: type.flatMap(MediaKind.init(mimeType:)) ?? .audio,
            title: title ?? name.fileStem.nonEmpty ?? address.host, mimeType: type)
    }

    private static func body(of reply: HTTPReplyStream) async throws -> [UInt8] {
        try await withDeadline(.seconds(20), waitingFor: "The playlist's server") {
            var bytes: [UInt8] = []
            while let chunk = try await reply.read() {
                bytes += chunk
                guard bytes.count <= Limits.replyBytes else {
                    throw Failure(.limit, "A playlist may have at most \(Limits.describe(bytes: Limits.replyBytes)).")
                }
            }
            return bytes
        }
    }
}
