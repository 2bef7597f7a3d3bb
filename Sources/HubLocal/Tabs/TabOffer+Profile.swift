import MediaModel

extension TabOffer {
    /// What a tab is taken to decode if it names only what it refuses.
    private static let usualCodecs = [
        "h264", "hevc", "vp8", "vp9", "av1", "aac", "alac", "ac3", "eac3", "mp3", "flac", "opus", "vorbis", "pcm",
    ]

    var profile: PlayerProfile {
        var profile = PlayerProfile("Browser", mimeTypes: Array(types.prefix(100)))
        let names = Set(codecs?.prefix(100) ?? Self.usualCodecs[...]).subtracting(refusedCodecs?.prefix(100) ?? [])
        profile.codecs = names.sorted().map { name in
            switch name {
            case "h264": .h264()
            case "hevc", "vp9", "av1": CodecLimits(name, depth: names.contains(name + "-10") ? 10 : 8)
            case "pcm": CodecLimits(name, depth: 24)
            default: CodecLimits(name)
            }
        }
        profile.showsHDR = showsHDR == true
        profile.deinterlaces = false
        profile.turnsPhotos = true
        profile.hasSubtitleMenu = false
        profile.seeking = .both
        if hasMediaSource == true {
            profile.segments = [.fragmentedMP4]
        } else if profile.lists(MIMEType.hls) {
            // Safari plays HLS by itself, and nothing whose first range goes unanswered.
            profile.segments = [.transportStream, .fragmentedMP4]
            profile.rangeDemand = .all
        }
        profile.fetchesHTTPS = true
        // Safari does not play WAV that has no end.
        profile.liveSoundType = "audio/mpeg"
        return profile
    }
}
