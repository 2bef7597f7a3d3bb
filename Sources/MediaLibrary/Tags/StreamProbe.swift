import HearthBase
import HearthNet
import MediaModel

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
        let command = ["ffprobe", "-v", "error"] + inputLimits + ProbeReport.arguments + ["/dev/fd/3"]
        let report = try ProbeReport(parsing: await ChildProcess.run(command, passing: [file], timeout: .seconds(20)))
        let info = report.info
        guard !info.streams.isEmpty else { throw Failure(.refused, "No streams.") }
        var details = details
        details.probedStreams = info.streams
        details.milliseconds = info.duration.map { Int(clamping: $0 * 1000) }
        details.bitsPerSecond = report.bitsPerSecond
        details.sampleRate = info.audio?.sampleRate
        details.channels = info.audio?.channels
        if type.kind == .video {
            details.width = info.video?.width
            details.height = info.video?.height
            details.title = info.title
        }
        return details
    }
}
