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
        let probe = MediaProbe(videoCodec: video, pixelFormat: "yuv420p", audioCodec: audio, duration: 60)
        let player = PlayerFormats(mimeTypes: accepted.split(separator: " ").map(String.init), fetchesHTTPS: false)
        let plan = Conversion.plan(
            probe, kind: video == nil ? .audio : .video, for: player, refusedType: nil, needsByteSeek: false)
        #expect(
            plan.map { "\($0.format) \($0.copiesVideo ? "copy" : "encode") \($0.copiesAudio ? "copy" : "encode")" }
                == expected)
    }

    @Test func anEntryOffersOnlyWhatCanBeFetchedAndOriginalsFirst() throws {
        var object = DIDLObject(id: "1", parentID: "0", title: "Film", upnpClass: DIDLClass.video)
        object.resources = [
            ("file:///settings/queue.rsq", "file:*:video/mp4:*"),
            ("http://127.0.0.1/private", "http-get:*:video/mp4:*"),
            ("http://nas/converted", "http-get:*:video/mpeg:DLNA.ORG_CI=1"),
            ("http://nas/original", "http-get:*:video/mp4:*"),
            ("http://nas/picture", "http-get:*:image/jpeg:*"),
        ].map { DIDLResource(url: $0, protocolInfo: ProtocolInfo(parsing: $1)) }
        let item = try #require(MediaItem(object) { !$0.isLoopback })
        #expect(item.forms.map(\.url) == ["http://nas/original", "http://nas/converted"])
        #expect(item.track.artwork == "http://nas/picture")
        object.resources.removeLast(4)
        #expect(MediaItem(object) { _ in true } == nil)
    }

    @Test func titlesAndSubtitlesSurviveDamage() {
        let block = Array("StreamTitle='Guns N' Roses - Don't Cry';StreamUrl='';\0\0".utf8)
        #expect(IcyTitle.title(in: block) == StreamTitle(parsing: "Guns N' Roses - Don't Cry"))
        #expect(mutations(of: block).compactMap(IcyTitle.title).count > 300)
        let cues = "1\n00:00:09,000 --> 00:00:11,000\nOne\n\n2\n00:01:00,250 --> 00:01:01,000 X1:1\nTwo\n"
        #expect(
            Relay.advance(cues, by: 10)
                == "1\n00:00:00,000 --> 00:00:01,000\nOne\n\n2\n00:00:50,250 --> 00:00:51,000\nTwo\n\n")
        for bytes in mutations(of: Array(cues.utf8), count: 200) {
            let once = Relay.advance(String(decoding: bytes, as: UTF8.self), by: 10)
            #expect(once.isEmpty || once.hasPrefix("1\n"))
        }
    }
}
