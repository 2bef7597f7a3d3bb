import FoundationEssentials
import HearthBase
import HearthNet
import MediaModel
import SimulatorSupport

/// Fetches and decodes media as the Default Media Receiver does. That is a web page of Google's, so it reads HLS and
/// subtitles only if their server lets other origins do so.
struct Loader: Sendable {
    struct Loaded: Sendable {
        let head: [UInt8]
        let duration: Double?
        /// Of a live stream, which is fetched only once.
        let rest: HTTPReplyStream?
    }

    /// The codes of `LOAD_FAILED`.
    private static let networkError = 103
    private static let formatError = 104
    private static let containers: Set = [
        "audio/mpeg", "audio/mp4", "audio/aac", "audio/flac", "audio/wav", "audio/ogg", "audio/webm", "video/mp4",
        "video/webm", "image/jpeg", "image/png", "image/gif", "image/webp", "image/bmp", MIMEType.hls, MIMEType.dash,
    ]

    let options: SimulatedChromecast.Options
    let source: IPv4Address
    /// A codec that this one device lacks, though its model has it.
    var refusedCodec: String?
    /// Where it keeps what it has decoded.
    var recordingFolder: String?

    /// - Parameter answered: Called when the server has answered the first request.
    /// - Throws: A failure with the code to tell.
    func load(_ media: JSON, answered: @Sendable () async -> Void) async throws -> Loaded {
        let url = media["contentId"]?.string ?? ""
        let type = MIMEType.canonical(media["contentType"]?.string ?? "")
        let isLive = media["streamType"]?.string == "LIVE"
        let isPlaylist = MIMEType.isAdaptiveList(type)
        // VLC sends what it converts as live Matroska, which Google does not list.
        try require(
            Self.containers.contains(type) || isLive && type.hasSuffix("/x-matroska"), "It does not take \(type).")
        try require(options.showsVideo || !type.hasPrefix("image/"), "It has no screen.")
        let hasSubtitles = media["tracks"]?.items.isEmpty == false
        let reply = try await fetch(url, acrossOrigins: isPlaylist || hasSubtitles)
        await answered()
        let opening = try await reply.read(atLeast: MediaReader.headSize)
        if isLive, !isPlaylist { return Loaded(head: opening, duration: nil, rest: reply) }
        if type == MIMEType.hls { try await checkSegments(of: reply, after: opening, media: media) }
        guard options.decodes, !isLive else {
            return Loaded(head: opening, duration: media["duration"]?.number, rest: nil)
        }
        let verdict = await Decoder(takes: { options.decodes($0) && $0.codec != refusedCodec }).open(url)
        try require(verdict.problem == nil, verdict.problem ?? "")
        return Loaded(head: opening, duration: type.hasPrefix("image/") ? nil : verdict.duration, rest: nil)
    }

    /// The text of those of the media's subtitles that are to be shown.
    func subtitles(of media: JSON, active ids: [JSON]) async throws -> String? {
        guard let id = ids.first else { return nil }
        let track = media["tracks"]?.items.first { $0["trackId"] == id }
        try require(track?["trackContentType"] == "text/vtt", "It takes subtitles only as WebVTT.")
        try require(track?["language"]?.string != nil, "Subtitles need a language.")
        let reply = try await fetch(track?["trackContentId"]?.string ?? "", acrossOrigins: true)
        let bytes = try await reply.finish(after: [], limit: Limits.attachmentBytes)?.body ?? []
        try require(bytes.starts(with: "WEBVTT".utf8), "Its subtitles are not WebVTT.")
        return String(decoding: bytes, as: UTF8.self)
    }

    /// Takes in the rest of a track. With a `recordingFolder`, `NUMBER.nut` there gets all its frames and samples, and
    /// `NUMBER.live` the bytes of a live stream.
    func consume(_ loaded: Loaded, from url: String, number: Int) async throws {
        let stem = recordingFolder.map { "\($0)/\(number)" }
        if let rest = loaded.rest {
            var kept = loaded.head
            while let bytes = try await rest.read() {
                guard let stem, kept.count < Limits.attachmentBytes else { continue }
                kept += bytes
                try Data(kept).write(to: URL(filePath: stem + ".live"), options: .atomic)
            }
        } else if let stem {
            let command = [
                "ffmpeg", "-v", "error", "-noautorotate", "-i", url, "-c:v", "rawvideo", "-c:a", "pcm_s16le", "-f",
                "nut",
                stem + ".part",
            ]
            _ = try await ChildProcess.run(command, timeout: .seconds(120))
            try FileManager.default.moveItem(atPath: stem + ".part", toPath: stem + ".nut")
        }
    }

    private func checkSegments(of reply: HTTPReplyStream, after opening: [UInt8], media: JSON) async throws {
        let bytes = try await reply.finish(after: opening, limit: Limits.playlistBytes)?.body ?? []
        let lines = String(decoding: bytes, as: UTF8.self).split(whereSeparator: \.isNewline)
        let isMP4 = lines.contains { $0.hasPrefix("#EXT-X-MAP") }
        let isTold = media["hlsVideoSegmentFormat"]?.string?.lowercased() == "fmp4"
        try require(isMP4 == isTold, "It was not told rightly what the segments are.")
        let first = lines.first { !$0.hasPrefix("#") }
        let segment = first.flatMap { WebAddress(String($0), relativeTo: WebAddress(reply.head.url)) }
        _ = try await fetch(segment?.description ?? "", acrossOrigins: true)
    }

    private func fetch(_ url: String, acrossOrigins: Bool) async throws -> HTTPReplyStream {
        do {
            // It asks Google's DNS, which knows no name in the home.
            guard WebAddress(url)?.address != nil else { throw Failure(.notFound, "It cannot find \(url).") }
            var call = HTTPCall.media(url, headers: ["Range": "bytes=0-"])
            if acrossOrigins { call.headers["Origin"] = "https://www.gstatic.com" }
            call.source = source
            let reply = try await call.stream()
            guard reply.head.isSuccess else { throw Failure(.refused, "The server answered \(reply.head.status).") }
            guard !acrossOrigins || reply.head.headers["Access-Control-Allow-Origin"] == "*" else {
                throw Failure(.forbidden, "\(url) is not served across origins.")
            }
            return reply
        } catch let failure as Failure {
            throw Failure(.refused, failure.message, code: Self.networkError)
        }
    }

    private func require(_ holds: Bool, _ complaint: String) throws {
        if !holds { throw Failure(.unsupported, complaint, code: Self.formatError) }
    }
}
