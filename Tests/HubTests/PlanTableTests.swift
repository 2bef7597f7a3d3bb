import HearthBase
import MediaConversion
import MediaModel
import Testing

@testable import ChromecastDriver
@testable import HubLocal
@testable import RokuDriver
@testable import UPnPDriver
@testable import UPnPKit

/// The shipped profiles, against what docs/contributing/protocols/formats.md says of each player.
@Suite struct PlanTableTests {
    private static let types = [
        "mkv": ("video/x-matroska", "matroska"), "mp4": ("video/mp4", "mov"), "ts": ("video/mp2t", "mpegts"),
        "flac": ("audio/flac", "flac"), "wav": ("audio/wav", "wav"), "ogg": ("audio/ogg", "ogg"),
        "m4a": ("audio/mp4", "mov"), "heic": ("image/heic", nil), "jpg": ("image/jpeg", nil),
    ]

    private func profile(_ name: String) throws -> PlayerProfile {
        func sink(_ types: String) -> [ProtocolInfo] {
            types.split(separator: " ").map { ProtocolInfo(mimeType: String($0)) }
        }
        func tab(_ offer: String) throws -> PlayerProfile { try JSON.decode(TabOffer.self, from: offer.utf8).profile }
        let speaker = sink("audio/mpeg audio/flac audio/wav audio/ogg audio/mp4")
        let screen = sink("audio/mpeg video/mp4 video/x-matroska image/jpeg")
        switch name {
        case "roku": return .rokuHD
        case "roku4k": return .roku4K
        case "Chromecast", "Chromecast Ultra", "Google Nest Hub": return .chromecast(model: name, showsVideo: true)
        case "Google Nest Mini": return .chromecast(model: name, showsVideo: false)
        case "s1", "s2": return .sonos(sink: speaker, isS1: name == "s1")
        case "linn": return RendererMake.named(name).profile(accepting: speaker)
        case "kodi": return RendererMake.named(name).profile(accepting: screen + sink("*"))
        case "safari":
            return try tab(
                #"{"tab": "a", "name": "a", "codecs": ["h264", "hevc", "aac", "alac"], "#
                    + #""types": ["video/mp4", "audio/mp4", "image/jpeg", "application/vnd.apple.mpegurl"]}"#)
        case "firefox":
            return try tab(
                #"{"tab": "a", "name": "a", "codecs": ["h264", "aac", "opus"], "hasMediaSource": true, "#
                    + #""types": ["video/mp4", "audio/mp4", "audio/wav"]}"#)
        default: return RendererMake.named(name).profile(accepting: screen)
        }
    }

    /// Reads a sketch such as `mkv h264,10bit dts,6ch`.
    private func media(_ sketch: String) throws -> MediaItem {
        let words = sketch.split(separator: " ").map(String.init)
        let (type, container) = try #require(Self.types[words[0]])
        var info = MediaInfo(kind: try #require(MediaKind(mimeType: type)), duration: 600)
        info.container = container
        info.streams = words.dropFirst().enumerated().map { place, word in
            let traits = word.split(separator: ",").map(String.init)
            var stream = MediaStream(info.kind != .audio && place == 0 ? .video : .audio, codec: traits[0])
            stream.index = place
            stream.bitsPerSample = traits.contains("10bit") ? 10 : traits.contains("24bit") ? 24 : nil
            stream.channels = traits.contains("6ch") ? 6 : nil
            stream.sampleRate = traits.contains("96k") ? 96_000 : nil
            stream.width = traits.contains("4k") ? 3840 : nil
            stream.height = traits.contains("4k") ? 2160 : nil
            stream.level = traits.contains("level51") ? 51 : nil
            stream.rotation = traits.contains("turned") ? 90 : nil
            stream.colourTransfer = traits.contains("hdr") ? "smpte2084" : nil
            stream.isInterlaced = traits.contains("interlaced")
            stream.isDefault = traits.contains("default")
            return stream
        }
        let url = "/cast/a." + words[0]
        return MediaItem(
            MediaRef(.address(url), namedBy: .commandLine), info: info, form: MediaItem.Form(url: url, mimeType: type))
    }

    @Test(arguments: [
        ("roku", "mp4 h264 aac", "direct"), ("roku", "mkv h264 ac3,6ch", "direct"),
        ("roku", "mkv h264 dts,6ch", "hls: video copied; DTS to AAC"),
        ("roku", "mp4 h264 aac,6ch", "hls: video copied; AAC to AAC"),
        ("roku", "mkv h264 eac3", "hls: video copied; E-AC-3 to AAC"),
        ("roku", "ts h264 aac", "hls: video copied; sound copied"),
        ("roku", "mkv h264,10bit aac", "hls: H.264 to H.264; sound copied"),
        ("roku", "mp4 h264,level51 aac", "hls: H.264 to H.264; sound copied"),
        ("roku", "mp4 h264,turned aac", "hls: H.264 to H.264; sound copied"),
        ("roku", "mkv hevc,10bit,hdr ac3", "hls: HEVC to H.264; HDR tone-mapped; sound copied"),
        ("roku", "mkv h264 aac ac3,default", "hls: video copied; sound copied"),
        ("roku", "ogg opus", "wav: Opus to WAV"), ("roku", "heic hevc", "hls: shown as a video"),
        ("roku4k", "mkv hevc,10bit,hdr,4k ac3", "direct"),
        ("roku4k", "mkv hevc,4k truehd", "hls: video copied; TrueHD to AAC"),
        ("roku4k", "mp4 h264,4k aac", "hls: H.264 to H.264; sound copied"),
        ("s2", "flac flac,24bit", "direct"), ("s1", "flac flac,24bit", "wav: FLAC to WAV"),
        ("s2", "flac flac,96k", "wav: FLAC to WAV"), ("s2", "flac flac,6ch", "wav: FLAC to WAV"),
        ("s2", "wav pcm_s24le,24bit", "wav: PCM to WAV"), ("s2", "ogg opus", "wav: Opus to WAV"),
        ("s2", "ogg vorbis", "direct"), ("s2", "mkv h264 dts", "wav: DTS to WAV"),
        ("linn", "flac flac,24bit,96k", "direct"), ("linn", "ogg opus", "wav: Opus to WAV"),
        ("samsung", "mkv h264 dts", "mkv: video copied; DTS to AAC"),
        ("samsung", "ts h264 aac", "hls: video copied; sound copied"),
        ("samsung", "mkv hevc,4k ac3", "direct"), ("samsung", "heic hevc", "jpg: converted to JPEG"),
        ("lg", "mp4 h264,10bit aac", "mp4: H.264 to H.264; sound copied"),
        ("lg", "jpg mjpeg,turned", "jpg: converted to JPEG"), ("lg", "ts h264 aac", "mp4: video copied; sound copied"),
        ("sony", "mp4 h264,4k aac", "mp4: H.264 to H.264; sound copied"), ("panasonic", "mkv h264 dts", "direct"),
        ("panasonic", "mkv h264 truehd", "mp4: video copied; TrueHD to AAC"),
        ("kodi", "mkv hevc,10bit,hdr truehd dts,default", "direct"), ("kodi", "jpg mjpeg,turned", "direct"),
        ("kodi", "heic hevc", "jpg: converted to JPEG"),
        ("acme", "mkv av1 opus", "direct"), ("acme", "mkv h264,10bit aac", "mp4: H.264 to H.264; sound copied"),
        ("Chromecast", "mp4 h264 aac", "direct"), ("Chromecast", "mkv h264 ac3,6ch", "hls: video copied; AC-3 to AAC"),
        ("Chromecast", "mp4 hevc,4k aac", "hls: HEVC to H.264; sound copied"),
        ("Chromecast Ultra", "mp4 hevc,10bit,hdr,4k aac", "direct"),
        ("Chromecast Ultra", "mkv hevc,4k aac", "hlsMP4: video copied; sound copied"),
        ("Google Nest Hub", "mp4 h264,4k aac", "hls: H.264 to H.264; sound copied"),
        ("Google Nest Mini", "flac flac,24bit,96k", "direct"), ("Google Nest Mini", "m4a alac", "wav: ALAC to WAV"),
        ("Google Nest Mini", "mp4 h264 aac", "aac: sound copied"),
        ("safari", "mkv h264 aac", "hls: video copied; sound copied"),
        ("safari", "mkv hevc dts", "hlsMP4: video copied; DTS to AAC"), ("safari", "m4a alac", "direct"),
        ("safari", "mp4 h264,turned aac", "direct"), ("firefox", "m4a alac", "wav: ALAC to WAV"),
        ("firefox", "mkv h264 opus", "hlsMP4: video copied; sound copied"),
        ("firefox", "ts h264,interlaced ac3", "hlsMP4: H.264 to H.264; AC-3 to AAC"),
    ])
    func plan(player: String, sketch: String, expected: String) throws {
        let plan = try Planner(media(sketch), for: profile(player)).plan()
        let outcome = plan.conversion.map { "\($0.format): \(plan.delivery.summary)" } ?? plan.delivery.method.rawValue
        #expect(outcome == expected)
        #expect((plan.delivery.reason == nil) == (expected == "direct"))
    }

    @Test(arguments: [("lg", Delivery.Method.relay), ("roku", .direct), ("s2", .direct)])
    func httpsIsRelayedOnlyForThoseThatCannotFetchIt(player: String, method: Delivery.Method) throws {
        var song = try media("flac mp3")
        song.form = MediaItem.Form(url: "https://site.test/a.mp3", mimeType: "audio/mpeg")
        #expect(try Planner(song, for: profile(player)).plan().delivery.method == method)
    }

    @Test(arguments: [
        ("Google Nest Hub", 25, 720), ("Chromecast", 25, 1080), ("Chromecast", 50, 720), ("roku", 50, 1080),
    ])
    func aPictureIsEncodedNoLargerThanThePlayerDecodes(player: String, frameRate: Double, lines: Int) throws {
        var film = try media("mp4 h264,4k aac")
        film.info.streams[0].frameRate = frameRate
        #expect(try Planner(film, for: profile(player)).plan().conversion?.size?.height == lines)
    }

    @Test func aFilmFromASiteIsRelayedToAChromecastForTheSakeOfItsSubtitles() throws {
        var film = try media("mp4 h264 aac")
        film.form.url = "http://10.0.0.9/a.mp4"
        #expect(try Planner(film, for: profile("Chromecast")).plan().delivery.method == .direct)
        film.subtitles = [SubtitleFile(url: "http://10.0.0.9/a.srt")]
        let plan = try Planner(film, for: profile("Chromecast")).plan()
        #expect((plan.delivery.method, plan.subtitleOptions.count) == (.relay, 1))
    }

    @Test func aRokuBeginsLaterOnlyInAPlaylist() throws {
        var context = PlanningContext()
        context.start = 90
        #expect(try Planner(media("mp4 h264 aac"), for: .rokuHD, context: context).plan().delivery.method == .remux)
        #expect(try Planner(media("m4a aac"), for: .rokuHD, context: context).plan().conversion?.format == .hlsAudio)
    }
}
