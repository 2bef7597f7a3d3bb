import HearthNet

/// What is inside a piece of media, as ffprobe reads it.
struct MediaProbe: Equatable, Sendable {
    /// Keeps ffmpeg to the network and to real media formats, so that a playlist in disguise cannot open files.
    static let inputLimits = [
        "-protocol_whitelist", "http,https,httpproxy,tcp,tls,crypto", "-format_whitelist",
        "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,hls,mp3,aac,ac3,flac,ogg,wav,aiff,asf,ape,wv,dsf,jpeg_pipe,png_pipe,webp_pipe",
        "-rw_timeout", "20000000", "-analyzeduration", "2000000",
    ]

    var videoCodec: String?
    var pixelFormat: String?
    var audioCodec: String?
    var sampleRate: Int?
    var channels: Int?
    var duration: Double?

    static func of(_ url: String) async throws -> MediaProbe {
        let wanted =
            "format=duration:stream=codec_type,codec_name,pix_fmt,sample_rate,channels:stream_disposition=attached_pic"
        let command = ["ffprobe", "-v", "error"] + inputLimits + ["-show_entries", wanted, "-of", "json", "-i", url]
        let report: Report = try await GuardProxy.guarding(url) {
            try JSON.decode(from: await ChildProcess.run(command, environment: $0, timeout: .seconds(20)))
        }
        let video = report.streams.first { $0.type == "video" && $0.disposition?["attached_pic"] != 1 }
        let audio = report.streams.first { $0.type == "audio" }
        return MediaProbe(
            videoCodec: video?.codec, pixelFormat: video?.pixelFormat, audioCodec: audio?.codec,
            sampleRate: audio?.sampleRate.flatMap { Int($0) }, channels: audio?.channels,
            duration: report.format["duration"].flatMap(Double.init).flatMap { (0.001..<1e7).contains($0) ? $0 : nil })
    }

    private struct Report: Decodable {
        let streams: [Stream]
        let format: [String: String]
    }

    private struct Stream: Decodable {
        enum CodingKeys: String, CodingKey {
            case type = "codec_type"
            case codec = "codec_name"
            case pixelFormat = "pix_fmt"
            case sampleRate = "sample_rate"
            case channels, disposition
        }

        let type: String?
        let codec: String?
        let pixelFormat: String?
        let sampleRate: String?
        let channels: Int?
        let disposition: [String: Int]?
    }
}
