import Glibc
import MediaModel

/// One of ffmpeg's ways of making H.264.
struct H264Encoder: Equatable, Sendable {
    let name: String
    /// The options that go before the input.
    var setUp: [String] = []
    /// The last steps of the picture's filters.
    var upload = "format=yuv420p"
    var tuning: [String] = []

    static let software = H264Encoder(
        name: "libx264", tuning: ["-preset", "veryfast", "-crf", "21", "-sc_threshold", "0"])

    /// Those whose device this machine has, best first. Only a trial shows whether they work.
    static func hardware(hasDevice: (String) -> Bool = { access($0, R_OK | W_OK) == 0 }) -> [H264Encoder] {
        let cards = (128...131).map { "/dev/dri/renderD\($0)" }.filter(hasDevice).map {
            H264Encoder(name: "h264_vaapi", setUp: ["-vaapi_device", $0], upload: "format=nv12,hwupload")
        }
        let nvidia = hasDevice("/dev/nvidiactl") ? [H264Encoder(name: "h264_nvenc", tuning: ["-forced-idr", "1"])] : []
        let hasVideoDevice = (0...31).contains { hasDevice("/dev/video\($0)") }
        // A Raspberry Pi's encoder sends its parameter sets only once, and each segment needs them.
        let board = H264Encoder(name: "h264_v4l2m2m", tuning: ["-bsf:v", "dump_extra"])
        return cards + nvidia + (hasVideoDevice ? [board] : [])
    }

    /// Hardware is given a bit rate, since its measures of quality differ from chip to chip.
    func arguments(for size: PictureSize) -> [String] {
        let rate = max(1_000_000, size.width * size.height * 4)
        let bounds = ["-maxrate", String(rate * 2), "-bufsize", String(rate * 3)]
        return [name] + tuning + (self == .software ? [] : ["-b:v", String(rate)]) + bounds
    }
}
