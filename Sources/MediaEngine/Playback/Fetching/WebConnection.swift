import HearthBase
import HearthNet

/// What a server said of a resource.
struct WebResource: Sendable {
    /// After redirects.
    let url: String
    let length: Int?
    let headers: HTTPHeaders

    /// A server that ignores ranges still counts, since reading up to the place works too.
    var canSeek: Bool { length != nil && headers["Accept-Ranges"] != "none" && headers["icy-metaint"] == nil }
    var honoursRanges: Bool { headers["Accept-Ranges"] == "bytes" }
    /// Whether one connection keeps all of it.
    var isSmall: Bool { (length ?? .max) <= WebConnection.memory }
    var isBroadcast: Bool { headers.fields.contains { $0.name.lowercased().hasPrefix("icy-") } }
}

/// One request's body, of which the latest part is kept, so that a short step back needs no new request.
struct WebConnection: Sendable {
    static let memory = 512 << 10

    let resource: WebResource
    /// The offset that the body has reached.
    private(set) var end: Int
    private let stream: HTTPReplyStream
    private var chunks: [(offset: Int, bytes: [UInt8])] = []

    init(_ call: HTTPCall, at offset: Int) async throws {
        var call = call
        call.headers = offset > 0 ? ["Range": "bytes=\(offset)-"] : ["Icy-MetaData": "1"]
        stream = try await call.stream()
        let head = stream.head
        guard head.isSuccess else {
            let host = WebAddress(head.url)?.authority ?? head.url
            throw Failure(.refused, "\(host) answered with HTTP status \(head.status).")
        }
        let isPartial = head.status == 206

        resource = WebResource(url: head.url, length: head.totalLength, headers: head.headers)
        end = isPartial ? offset : 0
    }

    /// Whether `offset` is better reached by this connection than by a new one.
    func isNear(_ offset: Int) -> Bool { offset >= (chunks.first?.offset ?? end) && offset - end <= Self.memory }

    /// Reads on until it holds `range`, or the body ends.
    mutating func fetch(_ range: Range<Int>) async throws {
        while end < range.upperBound, let bytes = try await stream.read() {
            chunks.append((end, bytes))
            end += bytes.count
            let oldest = min(range.lowerBound, end - Self.memory)
            chunks.removeFirst(chunks.prefix { $0.offset + $0.bytes.count <= oldest }.count)
        }
    }

    /// As many of the bytes as have come.
    func bytes(at offset: Int, count: Int) -> [UInt8] {
        var found: [UInt8] = []
        for chunk in chunks where found.count < count && chunk.offset + chunk.bytes.count > offset {
            found += chunk.bytes.dropFirst(max(0, offset - chunk.offset)).prefix(count - found.count)
        }
        return found
    }
}
