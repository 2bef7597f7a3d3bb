/// What a player can fetch, decode and seek in. It is only data: the planner draws the conclusions.
package struct PlayerProfile: Sendable {
    /// What becomes of a codec that the profile does not list.
    package enum OtherCodecs: Sendable {
        case refused
        /// It is tried in the container that it came in, and is copied into no other.
        case tried
        /// The player decodes in software, and takes them all.
        case decoded
    }

    /// The streams that it takes only if they have a length and answer to ranges.
    package enum RangeDemand: Sendable { case none, mp4, all }

    /// The segments in which it takes HLS that the hub makes.
    package enum Segments: Sendable { case transportStream, fragmentedMP4 }

    package enum Seeking: Sendable {
        /// It is told a position once it plays.
        case byCommand
        /// It has no such command, and begins a playlist at its `EXT-X-START`.
        case byPlaylistStart
        case both
    }

    package enum SubtitleForm: Sendable {
        /// An SRT file that is named beside the video.
        case srtFile
        /// A WebVTT rendition of an HLS playlist.
        case webVTTInPlaylist
        /// A WebVTT file for each of the film's subtitles, all named beside the video.
        case webVTTFiles
    }

    /// Which tracks it plays of a file that has several.
    package enum TrackPicking: Sendable {
        /// The first or the default one: there is no telling.
        case unknown
        case defaultTrack
        /// Those that a `TrackFragment` names.
        case asTold
    }

    package var name: String
    /// Its containers, in its own spelling. Empty if the player does not say, in which case each is tried.
    package var mimeTypes: [String]
    package var codecs: [CodecLimits] = []
    package var otherCodecs = OtherCodecs.refused
    /// Codecs that are never tried, since it would play on in silence.
    package var silentCodecs: Set<String> = []

    package var showsHDR = false
    package var deinterlaces = true
    /// Whether it obeys the rotation that an MP4 or QuickTime file gives.
    package var turnsVideo = true
    /// Whether it obeys a JPEG photo's Exif orientation.
    package var turnsPhotos = false
    /// Whether it can be sent a photo as a video that stands still.
    package var takesPhotosAsVideo = false

    package var subtitleForm = SubtitleForm.srtFile
    /// Whether it shows the subtitles inside a file, by settings of its own.
    package var hasSubtitleMenu = true
    package var trackPicking = TrackPicking.unknown

    package var seeking = Seeking.byCommand
    /// How old the position that it reports may be, in seconds.
    package var positionLag = 0.0
    package var rangeDemand = RangeDemand.none
    package var segments: [Segments] = []
    /// False if HLS is only a last resort, as on a player that does not list it.
    package var prefersHLS = true

    package var fetchesHTTPS = false
    /// False for a secure page, which can have only the hub's own media that way.
    package var fetchesPlainHTTP = true
    /// True for a page that reads a film with subtitles only if its server lets other origins do so.
    package var needsCrossOrigin = false
    /// Whether an address must end in a file extension.
    package var needsExtension = false
    /// Set if it takes sound that has no end in this type alone.
    package var liveSoundType: String?
    /// Whether it takes a live picture by WebRTC. A renderer that lists `application/sdp` means plain RTP.
    package var takesWebRTC = false

    package init(_ name: String, mimeTypes: [String]) {
        self.name = name
        self.mimeTypes = mimeTypes
    }

    /// Its name for a MIME type, or nil if it does not take that type.
    package func spelling(of mimeType: String) -> String? {
        mimeTypes.isEmpty ? mimeType : MIMEType.spelling(of: mimeType, among: mimeTypes)
    }

    /// Whether it names a type outright, and not by a wildcard.
    package func lists(_ mimeType: String) -> Bool {
        mimeTypes.map(MIMEType.canonical).contains(MIMEType.canonical(mimeType))
    }

    /// Whether it takes any type of a kind.
    package func takes(_ kind: MediaKind) -> Bool {
        let wanted = kind == .radio ? .audio : kind
        return mimeTypes.isEmpty || mimeTypes.contains { $0.hasPrefix("*") || MediaKind(mimeType: $0) == wanted }
    }

    /// Whether to offer it a live picture by WHEP, as HLS or as a transport stream. Players take the last under many
    /// names, so it is tried on any that takes neither of the others.
    package func takesLivePicture(as mimeType: String) -> Bool {
        switch mimeType {
        case MIMEType.sdp: takesWebRTC
        case MIMEType.hls: lists(mimeType)
        default:
            ["video/mpeg", "video/mp2t"].contains { spelling(of: $0) != nil } || !(takesWebRTC || lists(MIMEType.hls))
        }
    }

    package func limits(of codec: String?) -> CodecLimits? { codecs.first { $0.codec == codec } }
}

extension PlayerProfile {
    /// What every TV plays, for one that browses the library and so tells nothing of itself.
    package static var plainTV: PlayerProfile {
        var profile = PlayerProfile("Any TV", mimeTypes: ["video/mpeg", "audio/mpeg", "image/jpeg"])
        profile.codecs = [.fullHDH264, CodecLimits("aac", channels: 2), CodecLimits("ac3"), CodecLimits("mp3")]
        return profile
    }
}
