import HearthNet
import MediaModel
import TestSupport
import Testing

@testable import MediaConversion

struct SegmentingTests {
    private func copy(_ format: StreamFormat = .hls) -> Conversion {
        var conversion = Conversion(format, mimeType: MIMEType.hls)
        conversion.copiesVideo = true
        return conversion
    }

    @Test func aCopyIsCutAtItsKeyFrames() {
        let timeline = Timeline(keyframes: [0, 2, 4, 5, 11, 15, 19.5], isComplete: true)
        #expect(Cuts(copy(), duration: 20, timeline: timeline).lengths == [4, 7, 4, 5])
    }

    @Test func withoutAnIndexEachSegmentIsLongEnoughToHoldOne() {
        #expect(Cuts(copy(), duration: 50, timeline: Timeline(keyframes: [0, 10])).lengths == [15, 15, 20])
    }

    @Test func anEncodingIsCutEvenly() {
        let cuts = Cuts(Conversion(.hls, mimeType: MIMEType.hls), duration: 12.5, timeline: nil)
        #expect(cuts.lengths == [4, 4, 4.5])
        #expect(!cuts.isPast(0, 3.9) && cuts.isPast(0, 4) && !cuts.isPast(2, 100))
    }

    @Test func thePlaylistIsWholeAndSaysWhereToBegin() {
        let entries = [HLSPlaylist.Entry(address: "a/0.ts", seconds: 4.5), .init(address: "a/1.ts", seconds: 0.25)]
        #expect(
            HLSPlaylist.media(entries, start: 3) == """
                #EXTM3U
                #EXT-X-VERSION:3
                #EXT-X-TARGETDURATION:5
                #EXT-X-MEDIA-SEQUENCE:0
                #EXT-X-PLAYLIST-TYPE:VOD
                #EXT-X-START:TIME-OFFSET=3.000,PRECISE=YES
                #EXTINF:4.500,
                a/0.ts
                #EXTINF:0.250,
                a/1.ts
                #EXT-X-ENDLIST

                """)
    }

    @Test(arguments: [StreamFormat.hls, .hlsMP4])
    func keyFramesAreFoundHoweverTheBytesArrive(format: StreamFormat) async throws {
        let source = "ffmpeg -v error -f lavfi -i testsrc=size=64x48:rate=5:duration=6 -pix_fmt yuv420p -c:v libx264"
        let command = "\(source) -g 10 -output_ts_offset 10 -avoid_negative_ts disabled -f".split(separator: " ")
        let stream = try await ChildProcess.run(
            command.map(String.init) + format.traits.muxer + ["-"], timeout: .seconds(60))

        func pieces(of bytes: [UInt8], inChunksOf size: Int) -> (times: [Double], bytes: [UInt8]) {
            var splitter: any Splitter = format == .hls ? TransportSplitter(near: 10) : FragmentSplitter()
            var found = (times: [Double](), bytes: [UInt8]())
            for start in stride(from: 0, to: bytes.count, by: size) {
                for piece in splitter.split(Array(bytes.dropFirst(start).prefix(size))) {
                    switch piece {
                    case .entry(let time): found.times.append(time.rounded())
                    case .bytes(let part): found.bytes += part
                    }
                }
            }
            return found
        }

        let whole = pieces(of: stream, inChunksOf: stream.count)
        #expect(whole.times == [10, 12, 14])
        for size in [7, 188, 1000] { #expect(pieces(of: stream, inChunksOf: size) == whole) }
        for damaged in mutations(of: stream, count: 50) {
            #expect(pieces(of: damaged, inChunksOf: 1000).bytes.count <= damaged.count)
        }
    }

    @Test func aLiveStreamIsListedFromItsThirdSegmentAndOldOnesAreDropped() async throws {
        let command =
            "ffmpeg -v error -f lavfi -i testsrc=s=64x36:r=10:d=12 -c:v libx264 -g 8 -sc_threshold 0 -bf 0 -f mpegts -"
        let stream = try await ChildProcess.run(command.split(separator: " ").map(String.init), timeout: .seconds(60))
        var live = LiveSegments(packetIDs: (0x1000, 0x100))
        live.add(Array(stream.prefix(stream.count / 8)))
        #expect(!live.isReady)
        live.add(Array(stream.dropFirst(stream.count / 8)))
        let lines = live.playlist { "\($0).ts" }.split(separator: "\n")
        #expect(live.isReady && lines.prefix(4).suffix(2) == ["#EXT-X-TARGETDURATION:1", "#EXT-X-MEDIA-SEQUENCE:8"])
        #expect(lines.suffix(2) == ["#EXTINF:0.800,", "13.ts"])
        #expect([Int.min, 1, 2, 13, 14].map { live.segment($0) != nil } == [false, false, true, true, false])
        // Each begins with the tables.
        #expect(live.segment(13)?.prefix(3) == [0x47, 0x40, 0])
    }
}
