import HearthBase

/// What an `HTTPServer` answers. For HEAD the server sends the same headers and leaves the body out.
package struct HTTPResponse: Sendable {
    /// Sends the next part of a streamed body, waiting while the reader is behind.
    package typealias Write = @Sendable ([UInt8]) async throws -> Void

    package enum Body: Sendable {
        case bytes([UInt8])
        /// Sent by `sendfile` on its disk's threads. The connection ends with it.
        case file(OpenFile, Range<Int>)
        /// Made as it is read. The closure is cancelled when the reader leaves, and is not called for HEAD.
        /// With no length the body is chunked, unless the headers say `Connection: close`.
        case stream(length: Int? = nil, @Sendable (@escaping Write) async throws -> Void)
        /// With status 101 and an `Upgrade` header: the connection is the closure's until it returns.
        case upgrade(@Sendable (SocketStream) async -> Void)
    }

    package var status: Int
    package var headers: HTTPHeaders
    package var body: Body
    /// Called once the response has left or failed to, on the server's thread. It must not block.
    package var afterSending: (@Sendable () -> Void)?

    package init(_ status: Int = 200, headers: HTTPHeaders = [:], body: Body = .bytes([])) {
        self.status = status
        self.headers = headers
        self.body = body
    }

    package init(_ status: Int = 200, type: String, bytes: [UInt8]) {
        self.init(status, headers: ["Content-Type": type], body: .bytes(bytes))
    }

    package init(_ status: Int, text: String) {
        self.init(status, type: "text/plain; charset=utf-8", bytes: Array((text + "\n").utf8))
    }

    /// An error in plain text.
    package init(failure: Failure) { self.init(failure.kind.httpStatus, text: failure.description) }

    /// The same, for a page of any origin to read.
    package var acrossOrigins: HTTPResponse {
        var response = self
        response.headers["Access-Control-Allow-Origin"] = "*"
        response.headers["Access-Control-Expose-Headers"] = "Content-Length, Content-Range"
        return response
    }

    package static let notFound = HTTPResponse(404, text: "There is nothing at this address.")
}

extension Failure.Kind {
    package var httpStatus: Int {
        switch self {
        case .invalid: 400
        case .unpaired: 401
        case .forbidden: 403
        case .notFound: 404
        case .conflict: 409
        case .limit: 413
        case .unsupported: 422
        case .tooFrequent: 429
        case .system: 500
        case .unavailable: 503
        case .refused, .unreachable, .disconnected: 502
        case .timeout: 504
        }
    }
}
