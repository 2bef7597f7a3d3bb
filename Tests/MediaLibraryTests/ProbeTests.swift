import HearthBase
import HearthNet
import MediaModel
import TestSupport
import Testing

@testable import MediaLibrary
@testable import MediaReading

@Suite struct ProbeTests {
    private let folder: TemporaryFolder

    init() throws { folder = try TemporaryFolder() }

    /// `@` stands for the folder.
    private func ffmpeg(_ words: String) async throws {
        let arguments = words.split(separator: " ").map { String($0.replacing("@", with: folder.path + "/")) }
        _ = try await ChildProcess.run(["ffmpeg", "-v", "error"] + arguments, timeout: .seconds(60))
    }

    private func probe(_ name: String) async throws -> MediaInfo {
        try await MediaProbe().report(on: .file(OpenFile(path: folder.path + "/" + name)), withTimeline: true).info
    }

    @Test func aFilmsStreamsAreReadWhole() async throws {
        try await ffmpeg(
            "-f lavfi -i testsrc=size=64x48:duration=1 -f lavfi -i sine=duration=1:sample_rate=48000 -map 0 -map 1 -map 1"
                + " -c:v libx264 -pix_fmt yuv420p10le -vf setparams=color_primaries=bt2020:color_trc=smpte2084"
                + " -c:a:0 aac -c:a:1 ac3 -ac:a:1 6 -metadata:s:a:1 language=fra -disposition:a:0 0"
                + " -disposition:a:1 default @level.mp4")
        // A phone held upright writes this matrix in the track's header. No option does so in every ffmpeg.
        var film = try OpenFile(path: folder.path + "/level.mp4").read(at: 0, count: .max)
        let matrix = try #require(film.firstRange(of: Array("tkhd".utf8))).upperBound + 40
        let quarterTurn = ([0, 1 << 16, 0, -1 << 16, 0] as [Int32]).flatMap { UInt32(bitPattern: $0).bigEndianBytes }
        film.replaceSubrange(matrix..<matrix + quarterTurn.count, with: quarterTurn)
        _ = try folder.write("film.mp4", film)

        let streams = try await probe("film.mp4").streams
        #expect(streams.map(\.codec) == ["h264", "aac", "ac3"] && streams.map(\.index) == [0, 1, 2])
        let video = try #require(streams.first)
        #expect(video.profile == "High 10" && video.pixelFormat == "yuv420p10le")
        #expect(video.width == 64 && video.height == 48 && video.rotation == 90)
        #expect(video.colourPrimaries == "bt2020" && video.colourTransfer == "smpte2084")
        #expect(streams.map(\.channels) == [nil, 1, 6] && streams.map(\.language) == [nil, nil, "fra"])
        #expect(streams.dropFirst().map(\.isDefault) == [false, true])
    }

    /// ffmpeg 7 obeys the crop, and 5 does not.
    @Test func aCroppedFilmHasTheSizeThatFfmpegDecodes() async throws {
        try await ffmpeg("-f lavfi -i testsrc=size=64x48:rate=1:duration=1 -pix_fmt yuv420p -c:v libx264 @whole.mp4")
        var film = try OpenFile(path: folder.path + "/whole.mp4").read(at: 0, count: .max)
        let index = try #require(film.firstRange(of: Array("moov".utf8))).lowerBound
        func start(of box: String) throws -> Int {
            try #require(film[index...].firstRange(of: Array(box.utf8))).lowerBound - 4
        }
        let aperture = ([64, 1, 32, 1, 0, 1, 0, 1] as [UInt32]).flatMap(\.bigEndianBytes)
        let crop = UInt32(8 + aperture.count).bigEndianBytes + "clap".utf8 + aperture
        film.insert(contentsOf: crop, at: try start(of: "avcC"))
        for parent in ["moov", "trak", "mdia", "minf", "stbl", "stsd", "avc1"] {
            let size = try start(of: parent)..<start(of: parent) + 4
            film.replaceSubrange(size, with: (UInt32(bigEndianBytes: film[size]) + UInt32(crop.count)).bigEndianBytes)
        }
        _ = try folder.write("film.mp4", film)
        try await ffmpeg("-i @film.mp4 -pix_fmt gray -f rawvideo @frame")

        let video = try #require(try await probe("film.mp4").streams.first)
        #expect(video.width == 64)
        #expect(try video.height == OpenFile(path: folder.path + "/frame").size / 64)
    }

    @Test func aCoverIsNoPicture() async throws {
        try await ffmpeg(
            "-f lavfi -i sine=duration=1 -f lavfi -i testsrc=size=64x48:rate=1:duration=1 -map 0 -map 1 -c:v mjpeg"
                + " -disposition:v attached_pic @song.mp3")
        let info = try await probe("song.mp3")
        #expect(info.kind == .audio && info.streams.map(\.codec) == ["mp3"])
    }

    @Test(arguments: ["film.mkv", "film.mp4", "film.ts", "film.flv"])
    func keyFramesAreFound(name: String) async throws {
        try await ffmpeg(
            "-f lavfi -i testsrc=size=64x48:rate=5:duration=8 -c:v libx264 -force_key_frames 0,3,4 @\(name)")
        let timeline = try await probe(name).timeline
        #expect(timeline?.keyframes.map { ($0 * 10).rounded() } == [0, 30, 40])
        #expect(timeline?.isComplete == true && timeline?.isIrregular == false)
    }

    @Test func soundWithoutAHeaderIsMeasured() async throws {
        try await ffmpeg("-f lavfi -i aevalsrc=random(0)*lt(t\\,1):d=20 -q:a 2 -write_xing 0 @vbr.mp3")
        #expect(try await probe("vbr.mp3").duration?.rounded() == 20)
    }

    @Test func whatIsNoMediaIsNamedSo() async throws {
        try folder.write("film.mkv", "Not a film".utf8)
        #expect(
            await #expect(throws: Failure.self) { try await probe("film.mkv") }?.message == Failure.notMedia.message)
    }
}
