import HearthNet

/// Asks ffprobe for the length and size of videos and raw AAC, which TagLib cannot tell.
enum StreamProbe {
    /// Keeps ffmpeg to real media formats: a playlist in disguise could make it open other files or addresses.
    static let inputLimits = [
        "-protocol_whitelist", "file", "-format_whitelist",
        "mov,matroska,avi,mpegts,mpeg,mpegvideo,mp3,aac,flac,ogg,wav,aiff,asf,jpeg_pipe,png_pipe,webp_pipe",
    ]

    static func isNeeded(for type: MediaType) -> Bool { type.kind == .video || type.fileExtension == "aac" }

    /// `details` with what ffprobe found. Throws a `refused` failure if ffprobe cannot make sense of the file.
    static func complete(_ details: MediaDetails, of file: OpenFile, type: MediaType) async throws -> MediaDetails {
        let wanted = "format=duration,bit_rate:format_tags=title:stream=width,height,sample_rate,channels"
        let command = ["ffprobe", "-v", "error"] + inputLimits + ["-show_entries", wanted, "-of", "json", "/dev/fd/3"]
        let report: JSON = try JSON.decode(
            from: await ChildProcess.run(command, passing: [file], timeout: .seconds(20)))
        guard case .array(let streams) = report["streams"], !streams.isEmpty else {
            throw Failure(.refused, "No streams.")
        }
        func number(_ value: JSON?, times factor: Double = 1) -> Int? {
            let amount: Double? =
                if case .number(let amount) = value { amount } else { value?.string.flatMap(Double.init) }
            return amount.flatMap { $0 > 0 ? Int(clamping: $0 * factor) : nil }
        }
        func first(_ key: String) -> Int? { streams.lazy.compactMap { number($0[key]) }.first }
        var details = details
        details.milliseconds = number(report["format"]?["duration"], times: 1000)
        details.bitsPerSecond = number(report["format"]?["bit_rate"])
        (details.sampleRate, details.channels) = (first("sample_rate"), first("channels"))
        if type.kind == .video {
            (details.width, details.height) = (first("width"), first("height"))
            let tags = report["format"]?["tags"]
            details.title = (tags?["title"] ?? tags?["TITLE"])?.string?.prefix(500).trimmed.nonEmpty
        }
        return details
    }
}
