import HearthBase
import HearthNet
import HubCore
import MediaConversion
import MediaLibrary
import MediaModel
import Synchronization

/// Turns files on this machine into items, and serves their pictures and subtitles. Each queue has ids of its own for
/// its files, and gives them up when the entries leave it.
final class CastLibrary: Sendable {
    private static let coverPrefix = "/cover/"
    private static let subtitlesPrefix = "/subtitles/"
    /// A track of a CD image is at `/excerpt/ID.EXCERPT.wav`.
    private static let excerptPrefix = "/excerpt/"

    private let casts: CastFiles
    private let thumbnails: Thumbnails
    /// Items that were queued by another process, under the addresses that they have in this one.
    private let revivals = Mutex<[String: MediaItem]>([:])

    init(_ core: Core, converter: Converter) {
        casts = core.casts
        thumbnails = Thumbnails(folder: core.options.folders.cache + "/covers", capacity: 32 << 20)
        core.mediaPort.mountAcrossOrigins(Self.coverPrefix) { [self] in try await cover(at: $0.path) }
        core.mediaPort.mountAcrossOrigins(Self.subtitlesPrefix) { [self] in try await subtitles(at: $0.path) }
        core.mediaPort.mountAcrossOrigins(Self.excerptPrefix) { [casts] request in
            guard let excerpt = Self.excerpt(at: request.path),
                let offer = try Self.castPath(request.path).flatMap(casts.servedOffer)
            else { return .notFound }
            var response = try await converter.respond(to: request, with: excerpt, of: offer.file.open())
            response.headers["Content-Type"] = offer.mimeType
            return response
        }
    }

    /// Starts serving items whose locations are paths of files, and returns them with paths on the media port.
    ///
    /// - Parameters:
    ///   - files: Each path's file.
    ///   - negotiator: The player that they are for. Its spelling of each type goes into the headers, as some sets need.
    func share(_ items: [MediaItem], files: [String: LocalFile], negotiator: FormatNegotiator?) async throws
        -> [MediaItem]
    {
        let extraNames = items.flatMap { [$0.artwork == $0.form.url ? nil : $0.artwork] + $0.subtitles.map(\.url) }
        let extras = Set(extraNames.compactMap(\.self)).compactMap { files[$0] }
        let extraPaths = try casts.share(
            extras.map { .init($0, mimeType: MediaType(path: $0.path)?.mimeType ?? Streams.subtitleType) })
        let ids = Dictionary(zip(extras.map(\.path), extraPaths.map(Self.id))) { $1 }
        let origin = items.contains { !$0.subtitles.isEmpty } ? try await negotiator?.hubOrigin() : nil
        var shared: [(item: MediaItem, offer: CastFiles.Offer)] = []
        for var item in items {
            guard let file = files[item.form.url], let type = item.form.mimeType else { continue }
            let transfer = Transfer.original(mimeType: type)
            item.form.describe(transfer)
            item.form.size = await attempt("Opening \(file.path)") { [excerpt = item.excerpt] in
                let size = try await file.open().size
                return Int64(excerpt?.size ?? size)
            }
            item.subtitles = item.subtitles.compactMap { file in
                ids[file.url].map { file.moved(to: "\(Self.subtitlesPrefix)\($0)\(file.labels).srt") }
            }
            let subtitles = origin.flatMap { origin in item.subtitles.first.map { origin + $0.url } }
            let offer = CastFiles.Offer(
                file, mimeType: negotiator?.profile.spelling(of: type) ?? type,
                headers: transfer.headers(subtitles: subtitles))
            shared.append((item, offer))
        }
        let paths: [String]
        do {
            try Task.checkCancellation()
            paths = try casts.share(shared.map(\.offer))
        } catch {
            casts.release(extraPaths)
            throw error
        }
        return zip(shared.map(\.item), paths).map { item, path in
            var item = item
            let coverID = item.artwork.flatMap { $0 == item.form.url ? Self.id(in: path) : ids[$0] }
            item.form.url =
                item.excerpt.take().map { "\(Self.excerptPrefix)\(Self.id(in: path)).\($0).\(Excerpt.fileExtension)" }
                ?? path
            item.artwork = coverID.map { "\(Self.coverPrefix)\($0).jpg" }
            return item
        }
    }

    func isHandedOver(_ item: MediaItem) -> Bool { Self.castPaths(of: item).contains(where: casts.isHandedOver) }

    /// The path of the file behind each address of these items' pictures and subtitles.
    func companions(of items: [MediaItem]) throws -> [String: String] {
        var paths: [String: String] = [:]
        for item in items where item.ref.path != nil {
            for address in [item.artwork].compactMap(\.self) + item.subtitles.map(\.url) where paths[address] == nil {
                paths[address] = try offer(behind: address)?.file.path
            }
        }
        return paths
    }

    /// The same items for another queue.
    ///
    /// - Parameter formerFiles: Their `companions`, for items that have left their queue.
    func copies(of items: [MediaItem], formerFiles: [String: String] = [:], negotiator: FormatNegotiator?) async throws
        -> [MediaItem]
    {
        var fileItems: [MediaItem] = []
        var files: [String: LocalFile] = [:]
        func path(behind address: String?) throws -> String? {
            let former = address.flatMap { formerFiles[$0] }.map(LocalFile.init(path:))
            guard let file = try address.flatMap(offer(behind:))?.file ?? former else { return nil }
            files[file.path] = file
            return file.path
        }
        for var item in items {
            guard let own = item.ref.path?.wholeFile else { continue }
            item.excerpt = Self.excerpt(at: item.form.url)
            files[own] = files[own] ?? LocalFile(path: own)
            item.form.url = try path(behind: item.form.url) ?? own
            item.artwork = try path(behind: item.artwork)
            item.subtitles = try item.subtitles.compactMap { try path(behind: $0.url).map($0.moved) }
            fileItems.append(item)
        }
        var shared = try await share(fileItems, files: files, negotiator: negotiator)[...]
        return items.map { $0.ref.path == nil ? $0 : shared.popFirst() ?? $0 }
    }

    /// The item with an address that works: a lone command's ids end with it, though its queue is saved.
    func revived(_ item: MediaItem) async throws -> MediaItem {
        guard let path = item.ref.path, try offer(behind: item.form.url) == nil else { return item }
        if let known = revivals.withLock({ $0[item.form.url] }) { return known }
        _ = try await OpenFile.opening(path.wholeFile)
        let fresh = try await copies(of: [item], negotiator: nil).first ?? item
        revivals.withLock { $0[item.form.url] = fresh }
        return fresh
    }

    /// Stops serving files, given as `castPaths` gives them.
    func release(_ gone: Set<String>) {
        guard !gone.isEmpty else { return }
        let revived = revivals.withLock { revivals in
            revivals.keys.filter { gone.contains(CastFiles.prefix + Self.id(in: $0)) }.compactMap {
                revivals.removeValue(forKey: $0)
            }
        }
        casts.release(gone.union(revived.flatMap(Self.castPaths)))
    }

    /// The file behind one of the hub's paths for a track, its picture or its subtitles.
    func offer(behind path: String) throws -> CastFiles.Offer? { try Self.castPath(path).flatMap(casts.offer(at:)) }

    private func cover(at path: String) async throws -> HTTPResponse {
        guard let file = try Self.castPath(path).flatMap(casts.servedOffer)?.file else { return .notFound }
        return HTTPResponse(
            type: "image/jpeg", bytes: try await thumbnails.jpeg(of: file.open(), name: file.path, size: .medium))
    }

    private func subtitles(at path: String) async throws -> HTTPResponse {
        guard let offer = try Self.castPath(path).flatMap(casts.servedOffer), offer.mimeType == Streams.subtitleType
        else { return .notFound }
        let text = try await Subtitles.srt(of: offer.file.open(), named: offer.file.path)
        return HTTPResponse(type: "text/srt; charset=utf-8", bytes: Array(text.utf8))
    }

    /// The files that an item needs: itself, its picture and its subtitles.
    static func castPaths(of item: MediaItem) -> [String] {
        ([item.form.url, item.artwork] + item.subtitles.map(\.url)).compactMap { $0.flatMap(castPath) }
    }

    private static func castPath(_ path: String) -> String? {
        [CastFiles.prefix, coverPrefix, subtitlesPrefix, excerptPrefix].contains(where: path.hasPrefix)
            ? CastFiles.prefix + id(in: path) : nil
    }

    private static func excerpt(at path: String) -> Excerpt? {
        path.hasPrefix(excerptPrefix) ? Excerpt(path.fileStem.fileExtension) : nil
    }

    private static func id(in path: String) -> String { String(path.fileName.prefix { $0 != "." }) }
}
