import Glibc
import HearthBase
import HearthNet

/// Media as ffmpeg and its libraries read it.
package enum MediaInput: Sendable {
    case file(OpenFile)
    /// With the headers that its site demands.
    case address(String, headers: [String: String] = [:])

    private static let mediaFormats = [
        "mov,matroska,avi,mpegts,mpeg,mpegvideo,h264,hevc,flv,asf,ogg,mp3,aac,ac3,eac3,dts,flac,wav,w64,aiff,caf,ape,wv",
        "dsf,iff,mpc,mpc8,tta,amr,jpeg_pipe,png_pipe,webp_pipe,bmp_pipe",
    ].joined(separator: ",")
    /// What lies in collections, and no site streams.
    private static let storedFormats =
        "tak,shn,mlp,truehd,dtshd,au,voc,sox,oma,libopenmpt,rm,wtv,mxf,dv,nut,ivf,m4v,yuv4mpegpipe"

    /// An open file is named through the hub's own descriptor, so no link can be swapped in after it was checked.
    package var location: String {
        switch self {
        case .file(let file): "/proc/\(getpid())/fd/\(file.descriptor)"
        case .address(let url, _): url
        }
    }

    /// The options that keep ffmpeg to this input. A playlist in disguise could otherwise make it open other files.
    package var options: [String: String] {
        guard case .address(_, let headers) = self else {
            return ["protocol_whitelist": "file", "format_whitelist": Self.mediaFormats + "," + Self.storedFormats]
        }
        var options = [
            "protocol_whitelist": "http,https,httpproxy,tcp,tls,crypto",
            "format_whitelist": Self.mediaFormats + ",hls,dash,webvtt", "rw_timeout": "20000000",
            "analyzeduration": "2000000",
        ]
        options["headers"] = headers.map { "\($0.key.printable): \($0.value.printable)\r\n" }.joined().nonEmpty
        return options
    }

    /// The arguments by which `ffmpeg` opens it.
    package var arguments: [String] { options.flatMap { ["-" + $0.key, $0.value] } + ["-i", location] }

    /// Runs `work` with the proxy for a program that reads it, and keeps a file open meanwhile.
    func guarded<Value>(_ work: (GuardProxy?) async throws -> Value) async throws -> Value {
        defer { withExtendedLifetime(self) {} }
        guard case .address(let url, _) = self else { return try await work(nil) }
        return try await GuardProxy.guarding(url, work)
    }

    /// The same for a short job, which fails if a file's disk goes away.
    package func briefly<Value: Sendable>(_ work: @escaping @Sendable (GuardProxy?) async throws -> Value) async throws
        -> Value
    {
        guard case .file(let file) = self else { return try await guarded(work) }
        return try await file.disk.attend { try await guarded(work) }
    }

    /// Differs whenever a file's contents may.
    package var identity: String {
        switch self {
        case .file(let file): file.version
        case .address(let url, _): url
        }
    }
}
