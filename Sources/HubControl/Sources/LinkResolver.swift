import HearthBase
import HearthNet
import MediaLibrary
import MediaModel

/// Finds out what is at an address: a file, a radio station, a playlist, or a web page with media on it.
struct LinkResolver: Sendable {
    /// Of a long playlist, only so many entries are looked at; the others are taken for what their names say.
    static let lookLimit = 10
    private static let playlistTypes: Set<String> = [
        "audio/x-mpegurl", "audio/mpegurl", MIMEType.hls, "audio/x-scpls", "application/pls+xml",
    ]

    let namedBy: Provenance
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
            return try await playlist(opening + Self.rest(of: reply), at: last, title: title, depth: depth)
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
        track.size = isLive ? nil : head.headers["Content-Length"].flatMap { Int64($0) }
        // A file that is sent in chunks still has a name that ends like a file's.
        let isNamedAsFile = MediaType(path: address.path) != nil || MediaType(path: last.path) != nil
        let isEndless = isLive || track.size == nil && !isNamedAsFile
        track.kind = kind == .audio && isEndless ? .radio : kind
        let seeksByBytes = track.size != nil && head.headers["Accept-Ranges"] == "bytes"
        track.describe(.original(mimeType: track.mimeType ?? "", seeksByBytes: seeksByBytes))
        return [item(track)]
    }

    /// The items of a playlist's addresses, in order. One that cannot be used is left out, unless it is the only one.
    func items(of entries: [Track], depth: Int = 0) async throws -> [[MediaItem]] {
        var found = [[MediaItem]]()
        var count = 0
        var firstFailure: Failure?
        for (place, entry) in entries.enumerated() {
            do {
                let address = try namedBy.checked(entry.url)
                let isPlain = place >= Self.lookLimit
                var items =
                    isPlain
                    ? [item(Self.guess(address, title: entry.title))]
                    : try await items(at: entry.url, title: entry.title, depth: depth)
                if items.count == 1, items[0].info.kind != .radio {
                    items[0].info.duration = entry.duration ?? items[0].info.duration
                }
                if items.count == 1 {
                    items[0].info.artist = entry.artist ?? items[0].info.artist
                    items[0].info.album = entry.album
                }
                found.append(items)
                count += items.count
                // The entries of a station's playlist are mirrors of one stream.
                let isFirstMirror = depth > 0 && count == 1 && items.first?.info.kind == .radio
                if isFirstMirror { return found }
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

    private func item(_ track: Track) -> MediaItem {
        MediaItem(MediaRef(.address(track.url), namedBy: namedBy), track: track)
    }

    private func playlist(_ bytes: [UInt8], at address: WebAddress, title: String?, depth: Int) async throws
        -> [MediaItem]
    {
        if bytes.contains(Array("#EXT-X-".utf8)) {
            var track = Self.guess(address, title: title)
            track.mimeType = MIMEType.hls
            return [try await probed(track)]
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

    private static func rest(of reply: HTTPReplyStream) async throws -> [UInt8] {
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
