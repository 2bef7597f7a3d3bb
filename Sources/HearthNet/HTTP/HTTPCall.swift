import HearthBase

/// A request to another machine, over HTTP or HTTPS. Cancelling the task ends it at once.
package struct HTTPCall: Sendable {
    package var method: String
    package var url: String
    package var headers: HTTPHeaders
    package var body: [UInt8]?
    /// For `send`, the time for everything. For `stream`, the time for the head, and for each wait for more.
    package var timeout: Duration
    /// The largest body that `send` takes.
    package var sizeLimit = Limits.replyBytes
    /// Off by default, so that a device cannot point the hub at another host.
    package var followsRedirects = false
    /// Set to false for a request that must never arrive twice: libcurl sends again when a reused connection dies.
    package var reusesConnection = true
    /// If set, only these addresses are connected to, after name lookup and redirects too.
    package var allowsAddress: (@Sendable (IPv4Address) -> Bool)?
    /// The address of this machine to call from. Without one, the route decides.
    package var source: IPv4Address?

    package init(
        _ method: String = "GET", _ url: String, headers: HTTPHeaders = [:], body: [UInt8]? = nil,
        timeout: Duration = .seconds(10)
    ) {
        self.method = method
        self.url = url
        self.headers = headers
        self.body = body
        self.timeout = timeout
    }

    /// A GET for media from the wider world. It follows redirects, and reaches loopback only if `url` names that
    /// outright.
    package static func media(_ url: String, headers: HTTPHeaders = [:], timeout: Duration = .seconds(20)) -> HTTPCall {
        var call = HTTPCall("GET", url, headers: headers, timeout: timeout)
        call.followsRedirects = true
        if WebAddress(url)?.isLoopback != true { call.allowsAddress = { !$0.isLoopback } }
        return call
    }

    /// The whole reply, whatever its status. A failure of kind `unreachable` means that nothing was sent.
    package func send() async throws -> HTTPReply {
        let transfer = try CurlTransfer(self, isStreamed: false)
        defer { transfer.cancel() }
        var reply = try await transfer.head.value
        reply.body = try await transfer.read() ?? []
        reply.claim = transfer.claim
        return reply
    }

    /// The reply as soon as its head has come. The transfer ends when the stream is dropped.
    package func stream() async throws -> HTTPReplyStream {
        let transfer = try CurlTransfer(self, isStreamed: true)
        do {
            let head = try await withDeadline(timeout, waitingFor: host) { try await transfer.head.value }
            return HTTPReplyStream(head: head, transfer: transfer)
        } catch {
            transfer.cancel()
            throw error
        }
    }

    var host: String { WebAddress(url)?.authority ?? url }
}

package struct HTTPReply: Sendable {
    package var status: Int
    package var headers: HTTPHeaders
    /// Where it came from, after any redirects.
    package var url: String
    package var body: [UInt8] = []
    /// Keeps the body counted for as long as the reply is held.
    var claim: Budget.Claim?

    package var isSuccess: Bool { (200..<300).contains(status) }
    /// The size of the whole resource, of which this may be a part. Nil if it is not known.
    package var totalLength: Int? {
        status == 206 ? Quantity.bytes.read(headers["Content-Range"]?.split(once: "/")?.after) : headers.contentLength
    }
}

/// A reply whose body is read piece by piece. The sender is held back while nobody reads.
package final class HTTPReplyStream: Sendable {
    package let head: HTTPReply
    private let transfer: CurlTransfer

    fileprivate init(head: HTTPReply, transfer: CurlTransfer) {
        self.head = head
        self.transfer = transfer
    }
    deinit { transfer.cancel() }

    /// The next bytes, of which there are fewer than `count` only at the end.
    package func read(atLeast count: Int) async throws -> [UInt8] {
        var bytes: [UInt8] = []
        while bytes.count < count, let more = try await read() { bytes += more }
        return bytes
    }

    /// The reply with its whole body, of which `opening` has been read. Nil as soon as that is known to pass `limit`.
    package func finish(after opening: [UInt8], limit: Int) async throws -> HTTPReply? {
        guard (head.headers.contentLength ?? 0) <= limit else { return nil }
        var reply = head
        reply.body = opening
        reply.claim = Budget.incomingReplies.claim(for: transfer.peer) { [weak transfer] in transfer?.evict() }
        while let bytes = try await read() {
            guard reply.body.count + bytes.count <= limit else { return nil }
            try reply.claim?.resize(to: reply.body.count + bytes.count)
            reply.body += bytes
        }
        return reply
    }

    /// The next bytes, or nil at the end.
    package func read() async throws -> [UInt8]? {
        try await withDeadline(transfer.call.timeout, waitingFor: transfer.call.host) { [transfer] in
            try await transfer.read()
        }
    }
}
