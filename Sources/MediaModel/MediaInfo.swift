package enum MediaKind: String, Codable, CaseIterable, Sendable {
    case audio, video, image
    /// A live stream, which has no end and cannot be sought.
    case radio

    package init?(mimeType: String) {
        switch MIMEType.canonical(mimeType).prefix(while: { $0 != "/" }) {
        case "audio": self = .audio
        case "video": self = .video
        case "image": self = .image
        default: return nil
        }
    }
}

/// What some media is. Whatever is not known is nil.
package struct MediaInfo: Codable, Equatable, Sendable {
    package var kind: MediaKind
    package var title: String?
    package var artist: String?
    package var album: String?
    /// In seconds.
    package var duration: Double?
    /// In the file's order. Tags and libraries tell some of their facts; only a probe tells their codecs.
    package var streams: [MediaStream] = []
    /// What a probe found it to be, by ffmpeg's name: `mov`, `matroska`, `mpegts`, `hls`.
    package var container: String?
    /// Set only by a probe that was asked for it.
    package var timeline: Timeline?
    /// Set only by a probe.
    package var chapters: [Chapter]?

    /// A length that a file, a server or a site states, unless no media has it.
    package static func plausible(duration: Double) -> Double? { (0.001..<1e7).contains(duration) ? duration : nil }

    package init(kind: MediaKind, title: String? = nil, duration: Double? = nil, streams: [MediaStream] = []) {
        self.kind = kind
        self.title = title
        self.duration = duration
        self.streams = streams
    }

    package var video: MediaStream? { streams.first { $0.kind == .video } }
    package var audio: MediaStream? { streams.first { $0.kind == .audio } }
}

/// One stream of picture, sound or subtitles. Names are ffmpeg's.
package struct MediaStream: Codable, Equatable, Sendable {
    package enum Kind: String, Codable, CaseIterable, Sendable { case video, audio, subtitle }

    package var kind: Kind
    /// Its place among all that the container holds, from 0.
    package var index: Int?
    package var codec: String?
    package var profile: String?
    package var level: Int?
    package var language: String?
    package var title: String?
    package var isDefault = false
    package var isForced = false
    package var isEncrypted = false
    /// The variants of an HLS list, or the channels of a broadcast, that it belongs to.
    package var programs: [Int] = []

    package var width: Int?
    package var height: Int?
    /// The degrees by which the picture is turned clockwise when shown: 90, 180 or 270.
    package var rotation: Int?
    package var isMirrored = false
    /// A pixel's width over its height, unless it is square.
    package var pixelAspect: Double?
    package var frameRate: Double?
    package var isInterlaced = false
    /// Whether its frames are stored in another order than they are shown in. Only a probe knows.
    package var reordersFrames: Bool?
    /// Whether its frames are stored out of order, without the times at which they are shown.
    package var lacksTimestamps = false
    package var pixelFormat: String?
    package var colourPrimaries: String?
    /// `smpte2084` and `arib-std-b67` are HDR.
    package var colourTransfer: String?

    package var sampleRate: Int?
    package var channels: Int?
    package var bitsPerSample: Int?

    package init(_ kind: Kind, codec: String? = nil) {
        self.kind = kind
        self.codec = codec
    }

    package var size: PictureSize? { width.flatMap { width in height.map { PictureSize(width, $0) } } }
    package var isHDR: Bool { colourTransfer == "smpte2084" || colourTransfer == "arib-std-b67" }
    package var isTurned: Bool { rotation != nil || isMirrored }

    /// Whether its colour is stored otherwise than as 4:2:0, which is all that hardware decodes.
    var hasFullChroma: Bool { pixelFormat.map { !$0.contains("420") } ?? false }

    /// The streams that tags or a library's listing tell of.
    package static func described(width: Int?, height: Int?, sampleRate: Int?, channels: Int?, bitsPerSample: Int?)
        -> [MediaStream]
    {
        var video = MediaStream(.video)
        video.width = width
        video.height = height
        var audio = MediaStream(.audio)
        audio.sampleRate = sampleRate
        audio.channels = channels
        audio.bitsPerSample = bitsPerSample
        return [video, audio].filter { $0 != MediaStream($0.kind) }
    }
}
