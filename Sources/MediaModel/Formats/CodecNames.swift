extension MediaStream {
    /// The codec as profiles name it: whole-number PCM is one codec, whatever its layout.
    package var codecFamily: String? {
        guard let codec else { return nil }
        return codec.hasPrefix("pcm_s") || codec.hasPrefix("pcm_u") ? "pcm" : codec
    }

    /// The codec as people know it.
    package var codecName: String {
        guard let codec = codecFamily else { return "an unknown codec" }
        if codec.hasPrefix("pcm_f") { return "floating-point PCM" }
        return Self.codecNames[codec] ?? codec.uppercased()
    }

    /// Whether it is subtitles that are text. The others are pictures, which only burning in can carry over.
    package var isText: Bool {
        ["subrip", "srt", "ass", "ssa", "webvtt", "mov_text", "text"].contains(codec)
    }

    package var isPictureSubtitles: Bool {
        ["hdmv_pgs_subtitle", "dvd_subtitle", "dvb_subtitle", "xsub"].contains(codec)
    }

    private static let codecNames = [
        "h264": "H.264", "h263": "H.263", "mpeg1video": "MPEG-1", "mpeg2video": "MPEG-2", "mpeg4": "MPEG-4",
        "vc1": "VC-1", "wmv1": "WMV", "wmv2": "WMV", "wmv3": "WMV", "prores": "ProRes", "theora": "Theora",
        "ac3": "AC-3", "eac3": "E-AC-3", "truehd": "TrueHD", "opus": "Opus", "vorbis": "Vorbis", "wavpack": "WavPack",
        "wmav1": "WMA", "wmav2": "WMA", "wmapro": "WMA Pro", "aac_latm": "AAC in LATM", "pcm_bluray": "LPCM",
        "pcm_dvd": "LPCM", "subrip": "SRT", "webvtt": "WebVTT", "mov_text": "text", "hdmv_pgs_subtitle": "PGS",
        "dvd_subtitle": "VobSub", "dvb_subtitle": "DVB",
    ]
}
