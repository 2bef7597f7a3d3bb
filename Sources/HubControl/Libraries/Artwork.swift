import HearthBase
import HearthNet
import HubCore
import MediaLibrary
import MediaModel
import Synchronization

/// Fetches pictures for browsers, whose pages load nothing but the hub's own addresses. A browser can ask only for
/// one that the hub has shown it, under an opaque id, or for one of the hub's own library.
package final class Artwork: Sendable {
    package static let route = "/api/v1/artwork/"
    /// Ids are kept in two generations of this many bytes, so that the recently shown ones always work.
    private static let generationSize = 4 << 20

    /// What the ids of the hub's own pictures begin with.
    private static let ownPrefixes: [Thumbnails.Size: String] = [.medium: "own-", .large: "large-"]

    private let mediaPort: MediaPort
    private let addresses = Mutex((recent: [String: String](), older: [String: String](), size: 0))

    init(mediaPort: MediaPort) { self.mediaPort = mediaPort }

    /// That of a picture in the hub's own library. It needs no remembering, so a page that names it can be kept.
    static func path(forOwn file: Int) -> String { path(forOwn: file, size: .medium) }

    static func path(forOwn file: Int, size: Thumbnails.Size) -> String {
        route + ownPrefixes[size, default: ""] + String(file, radix: 16)
    }

    /// Nil for an address that is not theirs to name.
    package func path(for url: String?, namedBy namer: Provenance) -> String? {
        path(for: url.flatMap { WebAddress($0).map(namer.mayName) == true ? $0 : nil })
    }

    func path(for url: String?) -> String? {
        guard let url else { return nil }
        let id = Digest.sha256(url.utf8).prefix(12).hex
        addresses.withLock { addresses in
            if addresses.size >= Self.generationSize { addresses = ([:], addresses.recent, 0) }
            if addresses.recent.updateValue(url, forKey: id) == nil { addresses.size += url.utf8.count + 128 }
        }
        return Self.route + id
    }

    /// Whether a path is one of those, which may be saved.
    package static func isLasting(_ path: String) -> Bool { path.hasPrefix(route) && ownPath(of: path.fileName) != nil }

    private static func ownPath(of id: String) -> String? {
        guard let (size, prefix) = ownPrefixes.first(where: { id.hasPrefix($0.value) }),
            let file = UInt(id.dropFirst(prefix.count), radix: 16)
        else { return nil }
        return "\(MediaPort.libraryPrefix)\(size.rawValue)/\(String(file, radix: 16)).jpg"
    }

    /// The address that a path or an id from `path(for:)` stands for.
    package func address(at path: String) -> String? {
        addresses.withLock { $0.recent[path.fileName] ?? $0.older[path.fileName] }
    }

    package func picture(_ id: String) async throws -> HTTPResponse {
        let missing = Failure(.notFound, "There is no such picture.", hint: "Load the list again.")
        guard let url = Self.ownPath(of: id) ?? address(at: id) else { throw missing }
        var call = HTTPCall.media(url.hasPrefix("/") ? try mediaPort.origin(for: .loopback) + url : url)
        call.sizeLimit = Limits.attachmentBytes
        let reply = try await call.send()
        // Only kinds of picture that cannot carry a script.
        let types = [
            "image/jpeg", "image/jpg", "image/png", "image/webp", "image/gif", "image/x-icon",
            "image/vnd.microsoft.icon",
        ]
        guard reply.isSuccess, let type = reply.headers.contentType, types.contains(type) else { throw missing }
        return HTTPResponse(
            headers: ["Content-Type": type, "Cache-Control": "private, max-age=86400"], body: .bytes(reply.body))
    }
}
