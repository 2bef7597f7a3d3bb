import HearthBase
import HearthNet
import MediaModel

/// Passes media on unchanged, for a player that cannot reach it: one without HTTPS, for example.
enum Relay {
    static func respond(to request: HTTPRequest, from url: String, adding demanded: [String: String], mimeType: String?)
        async throws -> HTTPResponse
    {
        var headers: HTTPHeaders = [:]
        for (name, value) in demanded { headers[name] = value }
        for name in ["Range", "Icy-MetaData"] { headers[name] = request.headers[name] }
        let source = try await HTTPCall.media(url, headers: headers).stream()
        let head = source.head

        var response = HTTPResponse(
            head.status,
            body: .stream(length: head.headers.contentLength) { write in
                while let bytes = try await source.read() { try await write(bytes) }
            })
        for name in ["Content-Range", "Accept-Ranges", "icy-metaint", "icy-name"] {
            response.headers[name] = head.headers[name]
        }
        let type = mimeType ?? head.headers.contentType ?? "application/octet-stream"
        let seeksByBytes = head.status == 206 || head.headers["Accept-Ranges"] == "bytes"
        response.describeStream(type: type, transfer: .original(mimeType: type, seeksByBytes: seeksByBytes))
        return response
    }
}
