import HearthNet
import MediaLibrary
import Synchronization
import UPnPKit

/// A file or an address that the command line found, with what it read of it.
package struct LocalEntry: Codable, Sendable {
    /// For a file, `url`, `artwork` and `subtitles` are paths. Artwork at the file's own path is a picture inside it.
    package let track: Track
    package let isFile: Bool

    /// An address, to be looked at by the hub.
    package init(address: String, title: String? = nil, duration: Double? = nil) {
        var track = Track(url: address, title: title)
        track.duration = duration
        (self.track, isFile) = (track, false)
    }

    package init(_ entry: LocalMedia.Entry) {
        switch entry {
        case .remote(let remote):
            self.init(address: remote.location, title: remote.title, duration: remote.duration)
        case .file(let file):
            self.init(file)
        }
    }

    package init(_ saved: PlaylistItem) {
        var track = Track(
            url: saved.location, title: saved.title,
            mimeType: saved.mimeType ?? MediaType(path: saved.location)?.mimeType)
        track.kind = track.mimeType.flatMap(MediaKind.init(mimeType:)) ?? .audio
        (track.artist, track.album, track.duration) = (saved.artist, saved.album, saved.duration)
        (self.track, isFile) = (track, saved.location.hasPrefix("/"))
    }

    private init(_ file: LocalMedia.File) {
        let (details, kind) = (file.details, MediaKind(mimeType: file.type.mimeType) ?? .audio)
        var track = Track(url: file.path, kind: kind, title: file.title, mimeType: file.type.mimeType)
        (track.artist, track.album, track.duration) = (details.artist, details.album, details.duration)
        track.artwork = details.hasPicture || kind == .image ? file.path : file.cover
        (track.subtitles, track.sampleRate) = (file.subtitles.first, kind == .audio ? details.sampleRate : nil)
        (self.track, isFile) = (track, true)
    }

    /// The files that it needs.
    package var paths: [String] { isFile ? [track.url, track.artwork, track.subtitles].compactMap(\.self) : [] }
}

/// Turns files on this machine into items, and serves their pictures and subtitles. Each queue has ids of its own for
/// its files, and gives them up when the entries leave it.
final class CastLibrary: Sendable {
    private static let coverPrefix = "/cover/"
    private static let subtitlesPrefix = "/subtitles/"

    private let casts: CastFiles
    private let thumbnails: Thumbnails
    /// Items that were queued by another process, under the addresses that they have in this one.
    private let revivals = Mutex<[String: MediaItem]>([:])

    init(_ core: Core) {
        (casts, thumbnails) = (
            core.casts, Thumbnails(folder: core.options.folders.cache + "/covers", capacity: 32 << 20)
        )
        core.mediaPort.mount(Self.coverPrefix) { [self] in try await cover(at: $0.path) }
        core.mediaPort.mount(Self.subtitlesPrefix) { [self] in try await subtitles(at: $0.path) }
    }

    /// Starts serving tracks whose addresses are paths, and returns them as items.
    ///
    /// - Parameters:
    ///   - files: Each path's file.
    ///   - fitter: The player that they are for. Its spelling of each type goes into the headers, as some sets need.
    func share(_ tracks: [Track], files: [String: LocalFile], fitter: Fitter?) async throws -> [MediaItem] {
        let extras = Set(tracks.flatMap { [$0.artwork == $0.url ? nil : $0.artwork, $0.subtitles] }.compactMap(\.self))
            .compactMap { files[$0] }
        let extraPaths = try casts.share(
            extras.map { .init($0, mimeType: MediaType(path: $0.path)?.mimeType ?? Streams.subtitleType) })
        let ids = Dictionary(zip(extras.map(\.path), extraPaths.map(Self.id))) { $1 }
        let origin = tracks.contains { $0.subtitles != nil } ? try await fitter?.hubOrigin() : nil
        var shared: [(item: MediaItem, offer: CastFiles.Offer)] = []
        for var track in tracks {
            guard let file = files[track.url], let type = track.mimeType else { continue }
            let features = DLNAFeatures.file(mimeType: type)
            (track.dlnaFeatures, track.size) = (features.description, (try? file.open().size).map(Int64.init))
            track.subtitles = track.subtitles.flatMap { ids[$0] }.map { "\(Self.subtitlesPrefix)\($0).srt" }
            var headers = features.headers
            if let origin, let subtitles = track.subtitles { headers["CaptionInfo.sec"] = origin + subtitles }
            shared.append(
                (
                    MediaItem(track, path: file.path),
                    .init(file, mimeType: fitter?.formats.accepted.spelling(of: type) ?? type, headers: headers)
                ))
        }
        return zip(shared.map(\.item), try casts.share(shared.map(\.offer))).map { item, path in
            var item = item
            let coverID = item.track.artwork.flatMap { $0 == item.track.url ? Self.id(in: path) : ids[$0] }
            (item.track.url, item.track.artwork) = (path, coverID.map { "\(Self.coverPrefix)\($0).jpg" })
            return item
        }
    }

    /// The same items for another queue.
    func copies(of items: [MediaItem], fitter: Fitter?) async throws -> [MediaItem] {
        var (tracks, files) = ([Track](), [String: LocalFile]())
        func path(behind address: String?) throws -> String? {
            guard let file = try address.flatMap(offer(behind:))?.file else { return nil }
            files[file.path] = file
            return file.path
        }
        for item in items {
            guard let own = item.path else { continue }
            var track = item.track
            files[own] = files[own] ?? LocalFile(path: own)
            (track.url, track.artwork, track.subtitles) = (
                try path(behind: track.url) ?? own, try path(behind: track.artwork), try path(behind: track.subtitles)
            )
            tracks.append(track)
        }
        var shared = try await share(tracks, files: files, fitter: fitter)[...]
        return items.map { $0.path == nil ? $0 : shared.popFirst() ?? $0 }
    }

    /// The item with an address that works: a lone command's ids end with it, though its queue is saved.
    func revived(_ item: MediaItem) async throws -> MediaItem {
        guard let path = item.path, try offer(behind: item.track.url) == nil else { return item }
        if let known = revivals.withLock({ $0[item.track.url] }) { return known }
        _ = try OpenFile(path: path)
        let fresh = try await copies(of: [item], fitter: nil).first ?? item
        revivals.withLock { $0[item.track.url] = fresh }
        return fresh
    }

    /// Stops serving the files of `items`, except those that `kept` still needs.
    func release(_ items: [MediaItem], keeping kept: [MediaItem]) throws {
        let gone = Set(items.flatMap(Self.castPaths)).subtracting(kept.flatMap(Self.castPaths))
        let revived = revivals.withLock { revivals in
            revivals.keys.filter { gone.contains(CastFiles.prefix + Self.id(in: $0)) }.compactMap {
                revivals.removeValue(forKey: $0)
            }
        }
        if !gone.isEmpty { try casts.release(gone.union(revived.flatMap(Self.castPaths))) }
    }

    /// The file behind one of the hub's paths for a track, its picture or its subtitles.
    func offer(behind path: String) throws -> CastFiles.Offer? { try Self.castPath(path).flatMap(casts.offer(at:)) }

    private func cover(at path: String) async throws -> HTTPResponse {
        guard let file = try offer(behind: path)?.file else { return .notFound }
        return HTTPResponse(
            type: "image/jpeg", bytes: try await thumbnails.jpeg(of: file.open(), name: file.path, size: .medium))
    }

    private func subtitles(at path: String) async throws -> HTTPResponse {
        guard let offer = try offer(behind: path), offer.mimeType == Streams.subtitleType else { return .notFound }
        return HTTPResponse(
            type: "text/srt; charset=utf-8",
            bytes: try await offload { try Subtitles.utf8(of: offer.file.open(), named: offer.file.path) })
    }

    private static func castPaths(of item: MediaItem) -> [String] {
        [item.track.url, item.track.artwork, item.track.subtitles].compactMap { $0.flatMap(castPath) }
    }

    private static func castPath(_ path: String) -> String? {
        [CastFiles.prefix, coverPrefix, subtitlesPrefix].contains(where: path.hasPrefix)
            ? CastFiles.prefix + id(in: path) : nil
    }

    private static func id(in path: String) -> String { String(path.fileName.prefix { $0 != "." }) }
}
