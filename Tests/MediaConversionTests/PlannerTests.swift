import HearthBase
import MediaModel
import Testing

@testable import MediaConversion

/// What a player's list of types alone decides. `PlanTableTests` has the shipped profiles.
struct PlannerTests {
    private func film(_ video: String?, _ audio: String) -> MediaItem {
        let streams = [MediaStream(.video, codec: video), MediaStream(.audio, codec: audio)].filter { $0.codec != nil }
        let kind = video == nil ? MediaKind.audio : .video
        var item = MediaItem(
            MediaRef(.address("/film"), namedBy: .commandLine),
            info: MediaInfo(kind: kind, duration: 60, streams: streams),
            form: MediaItem.Form(url: "/film", mimeType: "application/x-odd"))
        item.info.container = "odd"
        return item
    }

    private func player(_ types: String) -> PlayerProfile {
        var profile = PlayerProfile("Test", mimeTypes: types.split(separator: " ").map(String.init))
        profile.codecs = ["h264", "vp9", "aac", "ac3", "opus"].map { CodecLimits($0) }
        return profile
    }

    @Test(
        arguments: [
            ("h264", "aac", "video/mp4 video/mpeg", "ts: video copied; sound copied"),
            ("h264", "dts", "video/mp4", "mp4: video copied; DTS to AAC"),
            ("h264", "ac3", "video/mp4 video/x-mkv", "mkv: video copied; sound copied"),
            ("hevc", "aac", "video/mp4", "mp4: HEVC to H.264; sound copied"),
            ("vp9", "opus", "video/mp4 video/webm", "webm: video copied; sound copied"),
            ("h264", "aac", "audio/wav audio/aac", "aac: sound copied"),
            (nil, "alac", "audio/mpeg audio/x-wav", "wav: ALAC to WAV"),
            (nil, "flac", "audio/L16;rate=44100;channels=2", "l16: FLAC to PCM"),
        ] as [(String?, String, String, String)])
    func changesAsLittleAsItCan(video: String?, audio: String, accepted: String, expected: String) throws {
        let plan = try Planner(film(video, audio), for: player(accepted)).plan()
        #expect(plan.conversion.map { "\($0.format): \(plan.delivery.summary)" } == expected)
    }

    @Test(arguments: [1e20, -5, .nan, .infinity]) func anImpossibleLengthCountsAsUnknown(duration: Double) throws {
        var song = film(nil, "alac")
        song.info.duration = duration
        let conversion = try #require(try Planner(song, for: player("audio/wav audio/mpeg")).plan().conversion)
        #expect(conversion.format == .mp3 && conversion.duration == nil)
    }

    @Test func namesWhyNothingCanBePlayed() {
        func refusal(_ item: MediaItem, _ types: String = "video/mp4") -> Failure? {
            #expect(throws: Failure.self) { try Planner(item, for: player(types)).plan() }
        }
        #expect(refusal(film(nil, "flac"), "image/jpeg")?.kind == .unsupported)
        var item = film("h264", "aac")
        item.info.streams[0].isEncrypted = true
        #expect(refusal(item)?.message == "It is encrypted.")
        item.info.streams = [MediaStream(.video)]
        #expect(refusal(item)?.message == "It has no picture or sound that can be decoded.")
    }

    @Test func eachCautionCopiesLess() throws {
        let summaries = try Caution.Level.allCases.map { level in
            var item = film("h264", "aac")
            item.form.mimeType = "video/mp4"
            var context = PlanningContext()
            context.caution = Caution(level)
            return try Planner(item, for: player("video/mp4"), context: context).plan().delivery.summary
        }
        #expect(
            summaries == [
                "as it is", "video copied; sound copied", "video copied; AAC to AAC", "H.264 to H.264; AAC to AAC",
            ])
    }

    @Test(
        arguments: [
            (3840, 2160, nil, nil, "1920×1080"), (1920, 1080, 90, nil, "608×1080"), (720, 576, nil, 1.4223, "1024×576"),
            (321, 181, nil, nil, "322×182"), (3840, 1600, nil, nil, "1920×800"),
        ] as [(Int, Int, Int?, Double?, String)])
    func anEncodedPictureKeepsItsShape(width: Int, height: Int, rotation: Int?, aspect: Double?, size: String) throws {
        var item = film("hevc", "aac")
        item.info.streams[0].width = width
        item.info.streams[0].height = height
        item.info.streams[0].rotation = rotation
        item.info.streams[0].pixelAspect = aspect
        #expect(try Planner(item, for: player("video/mp4")).plan().conversion?.size?.description == size)
    }

    @Test func aSlowMachineLowersTheSizeAndSaysSo() throws {
        var item = film("hevc", "aac")
        item.info.streams[0].width = 1920
        item.info.streams[0].height = 1080
        var context = PlanningContext()
        context.tallestPicture = 720
        #expect(
            try Planner(item, for: player("video/mp4"), context: context).plan().delivery.summary
                == "HEVC to H.264; lowered to 1280×720, since this machine is too slow for more; sound copied")
    }
}
