import MediaModel
import TestSupport
import Testing

@testable import HubControl

struct ConversionTests {
    @Test(
        arguments: [
            ("h264", "aac", "video/mp4 video/mpeg", "ts copy copy"),
            ("h264", "dts", "video/mp4", "mp4 copy encode"),
            ("h264", "ac3", "video/mp4 video/x-mkv", "mkv copy copy"),
            ("hevc", "aac", "video/mp4", "mp4 encode copy"),
            ("vp9", "opus", "video/mp4 video/webm", "webm copy copy"),
            ("h264", "aac", "audio/wav audio/aac", "aac encode copy"),
            (nil, "alac", "audio/mpeg audio/x-wav", "wav copy encode"),
            (nil, "flac", "audio/L16;rate=44100;channels=2", "l16 copy encode"),
            (nil, "flac", "image/jpeg", nil),
        ] as [(String?, String, String, String?)])
    func changesAsLittleAsItCan(video: String?, audio: String, accepted: String, expected: String?) {
        var picture = MediaStream(.video, codec: video)
        picture.pixelFormat = "yuv420p"
        let streams = [picture, MediaStream(.audio, codec: audio)].filter { $0.codec != nil }
        let probe = MediaInfo(kind: .video, duration: 60, streams: streams)
        let player = PlayerFormats(mimeTypes: accepted.split(separator: " ").map(String.init), fetchesHTTPS: false)
        let plan = Conversion.plan(
            probe, kind: video == nil ? .audio : .video, for: player, refusedType: nil, needsByteSeek: false)
        #expect(
            plan.map { "\($0.format) \($0.copiesVideo ? "copy" : "encode") \($0.copiesAudio ? "copy" : "encode")" }
                == expected)
    }
}
