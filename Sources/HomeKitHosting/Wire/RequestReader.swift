import HearthBase
import HearthNet

/// Cuts a connection's bytes into HTTP requests. They come inside frames, so no HTTP server can read them.
struct RequestReader {
    static let headBytes = 8 << 10
    static let bodyBytes = 64 << 10

    private var pending: [UInt8] = []
    /// A request whose body has not all come.
    private var begun: (request: HTTPRequest, length: Int)?

    mutating func add(_ bytes: [UInt8]) { pending += bytes }

    /// What has come after the last request.
    mutating func takeRest() -> [UInt8] { exchange(&pending, with: []) }

    /// Nil until a whole one has come.
    mutating func next() throws -> HTTPRequest? {
        if begun == nil {
            let end = pending.withUnsafeBytes { $0.offset(after: "\r\n\r\n") }
            guard end ?? pending.count <= Self.headBytes else {
                throw Failure(.limit, "A request's head may have at most \(Limits.describe(bytes: Self.headBytes)).")
            }
            guard let end else { return nil }
            begun = try Self.parse(head: pending[..<end])
            pending.removeFirst(end)
        }
        guard case (var request, let length)? = begun, pending.count >= length else { return nil }
        request.body = Array(pending[..<length])
        pending.removeFirst(length)
        begun = nil
        return request
    }

    private static func parse(head: ArraySlice<UInt8>) throws -> (HTTPRequest, length: Int) {
        let lines = String(decoding: head, as: UTF8.self).split(separator: "\r\n" as Character)
        let words = lines.first?.split(separator: " ") ?? []
        guard words.count == 3, words[2].hasPrefix("HTTP/1.") else { throw Failure(.invalid, "That is no request.") }
        var request = HTTPRequest(String(words[0]), String(words[1]))
        for case let (name, value)? in lines.dropFirst().map({ $0.split(once: ":") }) {
            request.headers.add(name.trimmed, value.trimmed)
        }
        guard request.headers["Transfer-Encoding"] == nil, let length = Int(request.headers["Content-Length"] ?? "0"),
            (0...bodyBytes).contains(length)
        else { throw Failure(.limit, "A body must tell its length, of at most \(Limits.describe(bytes: bodyBytes)).") }
        return (request, length)
    }
}
