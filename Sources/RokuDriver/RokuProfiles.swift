import MediaModel
import RokuKit

/// From Roku's streaming specifications, and from what others measured through Media Assistant.
extension PlayerProfile {
    static var rokuHD: PlayerProfile {
        var profile = PlayerProfile("Roku HD", mimeTypes: RokuMedia.formats.map(\.key))
        profile.codecs = [
            .h264(level: 42, size: .fullHD),
            // More channels of AAC are silent on sticks, and so may be E-AC-3.
            CodecLimits("aac", channels: 2), CodecLimits("ac3"), CodecLimits("mp3"), CodecLimits("wmav2"),
            CodecLimits("flac", channels: 2), CodecLimits("alac", channels: 2),
            CodecLimits("pcm", depth: 24, channels: 2),
        ]
        profile.turnsVideo = false
        profile.takesPhotosAsVideo = true
        profile.subtitleForm = .webVTTInPlaylist
        profile.seeking = .byPlaylistStart
        profile.rangeDemand = .all
        profile.segments = [.transportStream]
        profile.fetchesHTTPS = true
        profile.liveSoundType = "audio/mpeg"
        return profile
    }

    static var roku4K: PlayerProfile {
        var profile = rokuHD
        profile.name = "Roku 4K"
        profile.codecs += [
            CodecLimits("hevc", profiles: ["Main", "Main 10"], level: 153, depth: 10, size: .ultraHD),
            CodecLimits("vp9", depth: 10, size: .ultraHD),
        ]
        profile.showsHDR = true
        return profile
    }
}
