import HearthBase
import HearthNet

/// Opens media as one model of player does, decodes its beginning with `ffprobe`, and refuses what that model refuses.
///
/// Its rules are written from the makers' documents and share no code with the hub's profiles.
package struct Decoder: Sendable {
    /// What `ffprobe` found of one stream.
    package struct Stream: Decodable, Sendable {
        package let kind: String
        package let codec: String?
        package let level: Int?
        package let width: Int?
        package let height: Int?
        package let channels: Int?
        private let pixels: String?
        private let rate: String?
        private let rawBits: String?
        private let bits: Int?

        private enum CodingKeys: String, CodingKey {
            case level, width, height, channels
            case kind = "codec_type"
            case codec = "codec_name"
            case pixels = "pix_fmt"
            case rate = "sample_rate"
            case rawBits = "bits_per_raw_sample"
            case bits = "bits_per_sample"
        }

        package var sampleRate: Int { rate.flatMap { Int($0) } ?? 0 }
        package var depth: Int { rawBits.flatMap { Int($0) } ?? bits ?? 0 }
        package var isPlain8Bit: Bool { pixels == "yuv420p" || pixels == "yuvj420p" }
        package var isPastFullHD: Bool { (width ?? 0) > 1920 || (height ?? 0) > 1088 }
    }

    package struct Verdict: Equatable, Sendable {
        /// Why it does not play, if it does not.
        package var problem: String?
        package var duration: Double?
        /// Where a playlist says to begin.
        package var start = 0.0

        /// For a test in another process.
        package var summary: JSON { problem.map(JSON.string) ?? "plays" }
    }

    private struct Report: Decodable {
        struct Format: Decodable { let duration: String? }
        struct Frame: Decodable {}

        let streams: [Stream]?
        let frames: [Frame]?
        let format: Format?
    }

    private let demandsRanges: @Sendable (_ mimeType: String) -> Bool
    private let takes: @Sendable (Stream) -> Bool

    /// - Parameter demandsRanges: Whether it gives up on a type if a range of it is answered with 200.
    package init(
        demandsRanges: @escaping @Sendable (_ mimeType: String) -> Bool = { _ in false },
        takes: @escaping @Sendable (Stream) -> Bool = { _ in true }
    ) {
        self.demandsRanges = demandsRanges
        self.takes = takes
    }

    package func open(_ url: String) async -> Verdict {
        do {
            var verdict = Verdict()
            verdict.start = try await fetchStart(of: url)
            let command = [
                "ffprobe", "-v", "error", "-of", "json", "-read_intervals", "%+#20", "-show_streams", "-show_entries",
                "frame=media_type:format=duration", "-i", url,
            ]
            let report: Report = try JSON.decode(from: await ChildProcess.run(command, timeout: .seconds(30)))
            guard report.frames?.isEmpty == false else { throw Failure(.unsupported, "Nothing in it can be decoded.") }
            for kind in ["video", "audio"] {
                // A song's cover is not played.
                let played = report.streams?.first { $0.kind == kind && !["mjpeg", "png"].contains($0.codec) }
                if let played, !takes(played) { throw Failure(.unsupported, "It cannot decode \(played).") }
            }
            verdict.duration = report.format?.duration.flatMap(Double.init)
            return verdict
        } catch {
            return Verdict(problem: Failure(error).message)
        }
    }

    /// Makes a player's first request, and returns the second at which a playlist says to begin.
    private func fetchStart(of url: String) async throws -> Double {
        let reply = try await HTTPCall.media(url, headers: ["Range": "bytes=0-"]).stream()
        guard reply.head.isSuccess else { throw Failure(.refused, "The server answered \(reply.head.status).") }
        let opening = String(decoding: try await reply.read() ?? [], as: UTF8.self)
        guard opening.hasPrefix("#EXTM3U") else {
            let isRefused = reply.head.status != 206 && demandsRanges(reply.head.headers.contentType ?? "")
            guard !isRefused else { throw Failure(.unsupported, "A range was answered with 200.") }
            return 0
        }
        let tag = opening.firstRange(of: "#EXT-X-START:TIME-OFFSET=")
        return tag.flatMap { Double(opening[$0.upperBound...].prefix { $0.isNumber || $0 == "." }) } ?? 0
    }
}
