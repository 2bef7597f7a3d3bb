import HearthBase

/// A request that reached an `HTTPServer`.
package struct HTTPRequest: Sendable {
    private static let mostFields = 256

    package var method: String
    /// The path and query as they were sent, still escaped.
    package var target: String
    package var headers: HTTPHeaders
    package var body: [UInt8]
    /// Who asked.
    package var remote: Endpoint
    /// The address and port that they asked at. URLs in the reply are built on it.
    package var local: Endpoint
    /// Whether it came by HTTPS.
    package var isSecure = false

    package init(
        _ method: String, _ target: String, headers: HTTPHeaders = [:], body: [UInt8] = [],
        remote: Endpoint = Endpoint(.loopback, port: 0), local: Endpoint = Endpoint(.loopback, port: 0)
    ) {
        self.method = method
        self.target = target
        self.headers = headers
        self.body = body
        self.remote = remote
        self.local = local
    }

    package var isGetOrHead: Bool { method == "GET" || method == "HEAD" }

    /// The path, still escaped.
    package var path: String { String(target.prefix { $0 != "?" }) }

    /// The parts between the path's slashes, unescaped.
    package var segments: [String] { path.split(separator: "/").map(\.percentDecoded) }

    /// The query's fields, unescaped. Of a repeated name, the last counts.
    package var query: [String: String] { Self.fields(ofForm: target.split(once: "?")?.after ?? "") }

    /// The fields of `a=1&b=two+words`.
    package static func fields(ofForm form: some StringProtocol) -> [String: String] {
        let spaced = form.utf8.map { $0 == UInt8(ascii: "+") ? 0x20 : $0 }
        let pairs = spaced.split(separator: UInt8(ascii: "&"), maxSplits: mostFields).prefix(mostFields).map { bytes in
            let field = String(decoding: bytes, as: UTF8.self)[...]
            let (name, value) = field.split(once: "=") ?? (field, "")
            return (name.percentDecoded, value.percentDecoded)
        }
        return Dictionary(pairs) { $1 }
    }
}
