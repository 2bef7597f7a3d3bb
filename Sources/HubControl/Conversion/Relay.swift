import HearthBase
import HearthNet
import MediaLibrary
import MediaModel

/// Passes media on unchanged, for a player that cannot reach it: one without HTTPS, for example.
enum Relay {
    static func respond(to request: HTTPRequest, from url: String, mimeType: String?) async throws -> HTTPResponse {
        var headers: HTTPHeaders = [:]
        for name in ["Range", "Icy-MetaData"] { headers[name] = request.headers[name] }
        let source = try await HTTPCall.media(url, headers: headers).stream()
        let head = source.head
        let length = head.headers["Content-Length"].flatMap { Int($0) }.flatMap { $0 >= 0 ? $0 : nil }
        var response = HTTPResponse(
            head.status,
            body: .stream(length: length) { write in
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

    /// Subtitles for a stream that begins `seconds` into the video.
    static func subtitles(_ url: String, advancedBy seconds: Double) async throws -> HTTPResponse {
        var call = HTTPCall.media(url)
        call.sizeLimit = Limits.requestBodyBytes
        let reply = try await call.send()
        guard reply.isSuccess else { return .notFound }
        let text = String(decoding: Subtitles.utf8(reply.body, named: url), as: UTF8.self)
        return HTTPResponse(type: "text/srt; charset=utf-8", bytes: Array(advance(text, by: seconds).utf8))
    }

    /// Moves each cue of an SRT file earlier, and drops those that are over by then.
    static func advance(_ subtitles: String, by seconds: Double) -> String {
        func stamp(_ time: Double) -> String {
            (time < 36_000 ? "0" : "") + ClockTime.format(time, milliseconds: true).replacing(".", with: ",")
        }
        let cues = subtitles.split(separator: "\n\n").compactMap { cue -> String? in
            let lines = cue.split(separator: "\n").drop { !$0.contains("-->") }
            let times = (lines.first ?? "").split(separator: "-->").compactMap {
                ClockTime.parse(String($0.trimmed.prefix { $0 != " " }).replacing(",", with: "."))
            }
            guard times.count == 2, times[1] > seconds else { return nil }
            return (["\(stamp(times[0] - seconds)) --> \(stamp(times[1] - seconds))"[...]] + lines.dropFirst()).joined(
                separator: "\n")
        }
        return cues.enumerated().map { "\($0 + 1)\n\($1)\n\n" }.joined()
    }
}
