import MediaModel
import UPnPKit

/// A renderer's containers always come from its sink list. What it decodes comes from there too, unless its make is
/// known. docs/contributing/protocols/formats.md says what each row rests on.
extension PlayerProfile {
    /// The codecs that come with a container, beyond those that every TV has.
    private static let impliedCodecs = [
        "video/webm": ["vp8", "vp9", "vorbis", "opus"], "audio/ogg": ["vorbis"], "audio/flac": ["flac"],
        "audio/wav": ["pcm"], "audio/aiff": ["pcm"], "audio/x-ms-wma": ["wmav2"],
    ]
    /// The codecs that a word in a DLNA profile's name stands for, as in `MPEG4_P2_MP4_SP_AAC`.
    private static let namedCodecs = [
        "HEVC": "hevc", "P2": "mpeg4", "VC1": "vc1", "DTS": "dts", "EAC3": "eac3", "ALAC": "alac",
        "MPEG1": "mpeg1video",
        "WMVMED": "wmv3", "WMVHIGH": "wmv3", "WMAPRO": "wmapro",
    ]

    init(sink: [ProtocolInfo]) {
        self.init("DLNA", mimeTypes: sink.mimeTypes)
        let words = sink.compactMap(\.features.profile).flatMap { $0.uppercased().split(separator: "_") }
        let listed =
            mimeTypes.flatMap { Self.impliedCodecs[MIMEType.canonical($0)] ?? [] }
            + words.compactMap { Self.namedCodecs[String($0)] }
        let names = Set(["mpeg2video", "aac", "ac3", "mp3", "mp2"] + listed)
        codecs =
            [.h264(), CodecLimits("mjpeg", size: PictureSize(4096, 4096))] + names.sorted().map { CodecLimits($0) }
        otherCodecs = .tried
        // Only where each video type comes with the names of its profiles does a missing codec mean anything.
        let videos = sink.filter { MediaKind(mimeType: $0.mimeType) == .video }
        if !videos.isEmpty, videos.allSatisfy({ $0.features.profile != nil }) { otherCodecs = .refused }
        // A set that takes HEVC at all shows HDR, or maps it itself. One that is only tried with it may well do.
        showsHDR = true
        if lists(MIMEType.hls) { segments = [.transportStream] }
    }

    private mutating func becomeTV(_ make: String, silentOn silent: Set<String>) {
        name = make
        codecs = [.fullHDH264] + codecs.filter { $0.codec != "h264" && !silent.contains($0.codec) }
        silentCodecs = silent
    }

    @Sendable static func samsung(_ profile: inout PlayerProfile) {
        profile.becomeTV("Samsung", silentOn: ["dts", "truehd"])
        profile.rangeDemand = .mp4
        profile.prefersHLS = !profile.segments.isEmpty
        profile.segments = [.transportStream]
    }

    @Sendable static func lg(_ profile: inout PlayerProfile) { profile.becomeTV("LG", silentOn: ["dts", "truehd"]) }
    @Sendable static func sony(_ profile: inout PlayerProfile) {
        profile.becomeTV("Sony", silentOn: ["dts", "truehd"])
    }
    @Sendable static func panasonic(_ profile: inout PlayerProfile) {
        profile.becomeTV("Panasonic", silentOn: ["truehd"])
    }

    /// A program that decodes with ffmpeg or GStreamer.
    @Sendable static func software(_ profile: inout PlayerProfile) {
        profile.name = "Software"
        profile.codecs = []
        profile.otherCodecs = .decoded
        profile.showsHDR = false
    }

    /// It reads its own position only twice a second.
    @Sendable static func gmediarender(_ profile: inout PlayerProfile) {
        software(&profile)
        profile.positionLag = 0.5
    }

    @Sendable static func upmpdcli(_ profile: inout PlayerProfile) {
        software(&profile)
        profile.fetchesHTTPS = true
    }

    @Sendable static func kodi(_ profile: inout PlayerProfile) {
        software(&profile)
        profile.name = "Kodi"
        profile.showsHDR = true
        profile.turnsPhotos = true
        profile.trackPicking = .defaultTrack
        profile.segments = [.transportStream]
        profile.fetchesHTTPS = true
    }

    @Sendable static func hearthcast(_ profile: inout PlayerProfile) {
        software(&profile)
        profile.name = "Hearthcast"
        profile.turnsPhotos = true
        profile.hasSubtitleMenu = false
        profile.trackPicking = .asTold
        profile.fetchesHTTPS = true
    }

    /// It lists `audio/ogg`, and decodes only Vorbis in it.
    @Sendable static func linn(_ profile: inout PlayerProfile) {
        profile.name = "Linn"
        profile.codecs =
            ["flac", "alac", "pcm"].map { CodecLimits($0, depth: 24, channels: 2, sampleRate: 192_000) }
            + ["aac", "mp3", "vorbis"].map { CodecLimits($0, channels: 2) }
            + ["dsd_lsbf_planar", "dsd_msbf"].map { CodecLimits($0, channels: 2) }
        profile.otherCodecs = .refused
        profile.fetchesHTTPS = true
    }

    /// - Parameter isS1: Whether it runs the first generation of Sonos's software.
    static func sonos(sink: [ProtocolInfo], isS1: Bool) -> PlayerProfile {
        func codec(_ name: String, depth: Int? = nil) -> CodecLimits {
            CodecLimits(name, depth: depth, channels: 2, sampleRate: 48_000)
        }
        var profile = PlayerProfile(isS1 ? "Sonos S1" : "Sonos S2", mimeTypes: sink.mimeTypes)
        profile.codecs =
            [codec("flac", depth: isS1 ? 16 : 24), codec("alac", depth: isS1 ? 16 : 24), codec("pcm", depth: 16)]
            + ["aac", "mp3", "vorbis", "wmav2"].map { codec($0) }
        profile.fetchesHTTPS = true
        profile.needsExtension = true
        profile.liveSoundType = "audio/mpeg"
        return profile
    }
}
