import HearthBase
import HearthNet
import MediaLibrary
import MediaModel

/// Asks ffprobe what is inside the media at an address.
enum MediaProbe {
    /// Keeps ffmpeg to the network and to real media formats, so that a playlist in disguise cannot open files.
    static let inputLimits = [
        "-protocol_whitelist", "http,https,httpproxy,tcp,tls,crypto", "-format_whitelist",
        "mov,matroska,avi,mpegts,mpeg,mpegvideo,flv,hls,mp3,aac,ac3,flac,ogg,wav,aiff,asf,ape,wv,dsf,jpeg_pipe,png_pipe,webp_pipe",
        "-rw_timeout", "20000000", "-analyzeduration", "2000000",
    ]

    static func info(of url: String) async throws -> MediaInfo {
        let command = ["ffprobe", "-v", "error"] + inputLimits + ProbeReport.arguments + ["-i", url]
        return try await GuardProxy.guarding(url) {
            try ProbeReport(parsing: await ChildProcess.run(command, environment: $0, timeout: .seconds(20))).info
        }
    }
}
