import HearthNet
import TestSupport
import Testing

@testable import MediaLibrary

@Suite struct ProbeReportTests {
    @Test func aFilmsStreamsAreReadWhole() async throws {
        let folder = try TemporaryFolder()
        func ffmpeg(_ words: String) async throws {
            let arguments = words.split(separator: " ").map { $0.replacing("@", with: folder.path + "/") }.map {
                String($0)
            }
            _ = try await ChildProcess.run(["ffmpeg", "-v", "error"] + arguments, timeout: .seconds(60))
        }
        try await ffmpeg(
            "-f lavfi -i testsrc=size=64x48:duration=1 -f lavfi -i sine=duration=1:sample_rate=48000 -map 0 -map 1 -map 1"
                + " -c:v libx264 -pix_fmt yuv420p10le -color_primaries bt2020 -color_trc smpte2084 -c:a:0 aac -c:a:1 ac3"
                + " -ac:a:1 6 -metadata:s:a:1 language=fra -disposition:a:0 0 -disposition:a:1 default @level.mp4")
        try await ffmpeg("-i @level.mp4 -map 0 -c copy -metadata:s:v rotate=270 @film.mp4")

        let film = try #require(try await LocalMedia.expand([folder.path + "/film.mp4"]).first?.file)
        let streams = film.details.streams
        #expect(streams.map(\.codec) == ["h264", "aac", "ac3"] && streams.map(\.index) == [0, 1, 2])
        let video = try #require(streams.first)
        #expect(video.profile == "High 10" && video.pixelFormat == "yuv420p10le")
        #expect(video.width == 64 && video.height == 48 && video.rotation == 90)
        #expect(video.colourPrimaries == "bt2020" && video.colourTransfer == "smpte2084")
        #expect(streams.map(\.channels) == [nil, 1, 6] && streams.map(\.language) == [nil, nil, "fra"])
        #expect(streams.dropFirst().map(\.isDefault) == [false, true])
    }

    @Test func aCoverIsNoPictureAndOddNumbersAreUnknown() throws {
        let printed = """
            {"format": {"duration": "1e300"}, "streams": [
                {"codec_type": "video", "codec_name": "mjpeg", "disposition": {"attached_pic": 1}},
                {"codec_type": "audio", "codec_name": "mp3", "level": -99, "sample_rate": "0",
                 "side_data_list": [{"rotation": -1e300}]},
                {"codec_type": "attachment"}]}
            """
        let info = try ProbeReport(parsing: Array(printed.utf8)).info
        #expect(info.kind == .radio && info.streams.map(\.codec) == ["mp3"])
        #expect(info.audio?.level == nil && info.audio?.sampleRate == nil)
    }
}
