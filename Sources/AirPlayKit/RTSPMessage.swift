import HearthBase
import HearthNet

/// A request or a reply of RTSP/1.0.
package struct RTSPMessage: Equatable, Sendable {
    package static let version = "RTSP/1.0"
    static let headBytes = 8 << 10

    /// A request's method, target and version, or a reply's version, status and reason.
    package let words: [String]
    package var headers: HTTPHeaders
    package var body: [UInt8] = []

    package init(_ words: String..., headers: HTTPHeaders = [:]) {
        self.words = words
        self.headers = headers
    }

    /// Reads what comes before the empty line.
    package init(parsingHead head: [UInt8]) throws {
        let lines = String(decoding: head, as: UTF8.self).split(whereSeparator: \.isNewline)
        words = lines.first?.split(separator: " ", maxSplits: 2).map(String.init) ?? []
        guard words.count >= 2, words.first == Self.version || words.last == Self.version else {
            throw Failure(.refused, "It does not speak AirPlay.")
        }
        headers = [:]
        for case let (name, value)? in lines.dropFirst().map({ $0.split(once: ":") }) {
            headers.add(name.trimmed, value.trimmed)
        }
    }

    /// Nil for a request.
    package var status: Int? { words.first == Self.version ? words.dropFirst().first.flatMap { Int($0) } : nil }

    package var bytes: [UInt8] {
        var headers = headers
        if !body.isEmpty || headers["Content-Type"] != nil { headers["Content-Length"] = String(body.count) }
        let lines = [words.joined(separator: " ")] + headers.fields.map { "\($0.name): \($0.value)" }
        return Array((lines.joined(separator: "\r\n") + "\r\n\r\n").utf8) + body
    }

    /// One of the `NAME=VALUE` parts of a header such as `Transport`, without its quotes.
    package func parameter(_ name: String, of header: String) -> String? {
        let parts = (headers[header] ?? "").split { $0 == ";" || $0 == "," }.compactMap { $0.split(once: "=") }
        return parts.first { $0.before.split(separator: " ").last == name[...] }?.after.trimmed.filter { $0 != "\"" }
    }
}

extension ByteStream {
    /// Nil once the other side has closed.
    package func readRTSPMessage(bodyLimit: Int = Limits.replyBytes) async throws -> RTSPMessage? {
        guard let head = try await read(until: Array("\r\n\r\n".utf8), limit: RTSPMessage.headBytes) else { return nil }
        var message = try RTSPMessage(parsingHead: head)
        guard let body = try await read(exactly: message.headers.contentLength ?? 0, limit: bodyLimit) else {
            return nil
        }
        message.body = body
        return message
    }
}
