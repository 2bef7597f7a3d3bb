import MediaModel

/// From Google's list of supported media. A receiver cannot be asked, so these go by the model that it announces.
extension PlayerProfile {
    private static let hd = PictureSize(1280, 720)
    private static let soundTypes = ["audio/mpeg", "audio/mp4", "audio/aac", "audio/flac", "audio/wav", "audio/ogg"]
    /// A transport stream plays only in HLS.
    private static let pictureTypes = [
        "video/mp4", "video/webm", MIMEType.dash, "image/jpeg", "image/png", "image/gif", "image/webp", "image/bmp",
    ]

    static func chromecast(model: String?, showsVideo: Bool) -> PlayerProfile {
        var profile = PlayerProfile("Cast speaker", mimeTypes: soundTypes)
        // Surround sound plays only where a TV or an amplifier behind it decodes that.
        profile.codecs = [
            CodecLimits("aac", channels: 2), CodecLimits("mp3"), CodecLimits("opus", channels: 2),
            CodecLimits("vorbis", channels: 2), CodecLimits("flac", depth: 24, channels: 2, sampleRate: 96_000),
            CodecLimits("pcm", depth: 24, channels: 2, sampleRate: 96_000),
        ]
        profile.fetchesHTTPS = true
        profile.needsCrossOrigin = true
        guard showsVideo else { return profile }
        profile.mimeTypes += pictureTypes + ["application/x-mpegURL"]
        profile.segments = [.transportStream, .fragmentedMP4]
        profile.subtitleForm = .webVTTFiles
        profile.hasSubtitleMenu = false
        profile.deinterlaces = false
        profile.turnsVideo = false
        profile.addPictures(of: model ?? "")
        return profile
    }

    private mutating func addPictures(of model: String) {
        let modern = [
            CodecLimits("hevc", profiles: ["Main", "Main 10"], level: 153, depth: 10, size: .ultraHD),
            CodecLimits("vp9", depth: 10, size: .ultraHD),
        ]
        let vp8 = CodecLimits("vp8", size: .fullHD)
        switch model {
        case "Chromecast Ultra":
            name = model
            showsHDR = true
            codecs += [.h264(level: 42, size: .fullHD), vp8] + modern
        case "Google TV Streamer":
            name = model
            showsHDR = true
            codecs += [.h264(level: 52, size: .ultraHD), CodecLimits("av1", depth: 10, size: .ultraHD)] + modern
        case "Chromecast with Google TV":
            name = model
            showsHDR = true
            codecs += [.h264(level: 51, size: .ultraHD)] + modern
        case _ where model.contains("Nest Hub") || model.contains("Home Hub"):
            name = "Nest Hub"
            codecs += [.h264(level: 41, size: Self.hd), CodecLimits("vp9", depth: 8, size: Self.hd)]
        default:
            // Several generations go by one name, and a TV by its maker's.
            name = "Chromecast"
            codecs += [.h264(level: 41, size: .fullHD), vp8]
        }
    }
}
