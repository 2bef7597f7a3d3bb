import HearthBase
import MediaModel

/// ffmpeg's filters for a picture that is encoded. It turns the picture upright by itself, before these.
struct PictureFilters {
    private static let stillRate = 5

    private let conversion: Conversion
    private let source: String
    private let start: Double

    /// - Parameter source: The picture's stream, as `-map` names it.
    init(_ conversion: Conversion, source: String, from start: Double) {
        self.conversion = conversion
        self.source = source
        self.start = start
    }

    var graph: String {
        guard let size = conversion.size else { return "[\(source)]scale='min(1920,trunc(iw/2)*2)':-2" }
        let box = "\(size.width):\(size.height)"
        guard let video = conversion.video else { return "[\(source)]" + still(in: box) }
        // A steady rate mends missing timestamps, and puts a frame wherever a segment begins.
        let steps =
            (video.isInterlaced ? ["yadif"] : []) + [
                "fps=\(Self.rate(of: video))", "scale=\(box):out_range=tv", "setsar=1",
            ]
            + (video.isHDR ? Self.toneMapping(of: video) : [])
        let picture = "[\(source)]" + steps.joined(separator: ",")
        guard let subtitles = conversion.burntSubtitles else { return picture }
        // A film is often cropped while its subtitles keep the disc's frame, so they are fitted to its width.
        let fitted = "[0:\(subtitles)]scale=\(box):force_original_aspect_ratio=decrease[lines]"
        return "\(picture)[film];\(fitted);[film][lines]overlay=(W-w)/2:H-h:eof_action=pass"
    }

    private func still(in box: String) -> String {
        let frames = Int(clamping: ((conversion.duration ?? 0) - start) * Double(Self.stillRate))
        return [
            "scale=\(box):force_original_aspect_ratio=decrease:force_divisible_by=2:out_range=tv:out_color_matrix=bt709",
            "format=yuv420p", "pad=\(box):-1:-1", "setsar=1", "setparams=colorspace=bt709", "loop=\(frames):1",
            "setpts=N/\(Self.stillRate)/TB", "fps=\(Self.stillRate)",
        ].joined(separator: ",")
    }

    /// At most 60 a second, which is all that H.264's level 4.2 allows in full HD.
    private static func rate(of video: MediaStream) -> Double {
        let rate = max(video.frameRate ?? 30, 1)
        return rate / (rate / 60.5).rounded(.up)
    }

    /// White at 203 nits stays white, as BT.2408 has it, and what is brighter is rolled off.
    private static func toneMapping(of video: MediaStream) -> [String] {
        [
            "zscale=tin=\(video.colourTransfer ?? ""):pin=bt2020:min=bt2020nc:rin=tv:t=linear:npl=203",
            "format=gbrpf32le",
            "zscale=p=bt709", "tonemap=mobius:param=0.5:desat=0:peak=5", "zscale=t=bt709:m=bt709:r=tv",
            "sidedata=delete",
        ]
    }
}
