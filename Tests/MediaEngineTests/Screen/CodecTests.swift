import CScreen
import HearthBase
import HearthNet
import MediaModel
import TestSupport
import Testing

@testable import MediaEngine

@Suite struct ScreenCodecTests {
    @Test(arguments: VideoCodec.allCases, [(322, 182), (1920, 1080)] as [(Int32, Int32)])
    func aKeyframeStatesItsSizeAndFramesDecode(codec: VideoCodec, size: (width: Int32, height: Int32)) throws {
        let film = try Film(codec, width: size.width, height: size.height)
        let decoder = VideoDecoder()
        let keyframe = try film.frame(squareAt: 0, isKeyframe: true)
        #expect(keyframe.size?.width == Int(size.width) && keyframe.size?.height == Int(size.height))
        #expect(film.beginnings.isEmpty && decoder.decode(keyframe))
        let next = try film.frame(squareAt: 64)
        #expect(next.size == nil && !next.isKeyframe && decoder.decode(next) && decoder.square == 64)
    }

    @Test func slicesAreHandedOverAndDecodedOneByOne() throws {
        let film = try Film(.h264, width: 320, height: 1080)
        let decoder = VideoDecoder()
        #expect(decoder.decode(try film.frame(squareAt: 0, isKeyframe: true)))
        let frame = try film.frame(squareAt: 64)
        #expect(frame.units.count > 2 && film.beginnings.map(\.units.count) == Array(1..<frame.units.count))
        let begun = film.beginnings.compactMap(decoder.decode(beginning:))
        #expect(begun.map(\.rows) == [352, 704] && begun.map(\.picture.height) == [1080, 1080] && decoder.square == 0)
        #expect(decoder.decode(frame) && decoder.square == 64)
    }

    @Test func aFrameThatLacksASliceIsNotShownAndAKeyframeMendsThat() throws {
        let film = try Film(.h264, width: 320, height: 1080)
        let decoder = VideoDecoder()
        #expect(decoder.decode(try film.frame(squareAt: 0, isKeyframe: true)))
        #expect(!decoder.decode(VideoFrame(units: try film.frame(squareAt: 64).units.dropLast())))
        #expect(!decoder.decode(try film.frame(squareAt: 96)) && decoder.square == 0)
        #expect(decoder.decode(try film.frame(squareAt: 128, isKeyframe: true)) && decoder.square == 128)
    }

    @Test(arguments: 0..<3)
    func aFrameWithASliceCutShortIsNotShown(slice: Int) throws {
        let film = try Film(.h264, width: 320, height: 1080)
        let decoder = VideoDecoder()
        var units = try film.frame(squareAt: 0, isKeyframe: true).units
        let index = units.count - 1 - slice
        units[index].removeLast(units[index].count / 2)
        #expect(!decoder.decode(VideoFrame(units: units)) && decoder.square == nil)
    }

    /// Other senders filter across slices, and end them within a row.
    @Test(arguments: ["slices=1", "slices=3", "slice-max-mbs=37", "slices=2:interlaced=1"])
    func anotherEncodersFramesDecode(settings: String) async throws {
        let command =
            "ffmpeg -v error -f lavfi -i testsrc=s=328x180:r=10:d=1 -pix_fmt yuv420p -c:v libx264 -bf 0 -f h264"
        let words = command.split(separator: " ").map(String.init) + ["-x264-params", settings + ":aud=1", "-"]
        let stream = try await ChildProcess.run(words, timeout: .seconds(60))
        let frames = stream.split(separator: [0, 0, 0, 1, 9]).map { VideoFrame(byteStream: Array($0.dropFirst())) }
        let decoder = VideoDecoder()
        #expect(frames.map(decoder.decode(_:)) == Array(repeating: true, count: 10))
    }

    @Test func onlyWhatDiffersIsFollowed() throws {
        let film = try Film(.h264, width: 330)
        let copy = Picture()
        _ = try film.frame(squareAt: 64, isKeyframe: true)
        #expect(hc_picture_copy(&copy.raw, &film.picture.raw))
        _ = try film.frame(squareAt: 298)
        #expect(hc_picture_follow(&copy.raw, &film.picture.raw, 0, 128).width == 0)
        let area = hc_picture_follow(&copy.raw, &film.picture.raw, 128, 52)
        #expect([area.x, area.y, area.width, area.height] == [64, 128, 266, 52])
        #expect(hc_picture_follow(&copy.raw, &film.picture.raw, 0, 180).width == 0)
    }

    /// x264's, for High profile, cropped from 1088 rows.
    @Test func theSizeIsReadPastAHighProfilesFields() {
        let parameters = [UInt8](
            hex: """
                67640028acd940780227e5c044000003000400000300c83c60c658
                """)
        #expect(VideoFrame(units: [parameters]).size.map { [$0.width, $0.height] } == [1920, 1080])
        for bytes in mutations(of: parameters) { #expect(VideoFrame(units: [bytes]).size?.width ?? 1 <= 16_384) }
    }
}
