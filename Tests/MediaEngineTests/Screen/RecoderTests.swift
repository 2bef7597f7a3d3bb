import HearthBase
import MediaModel
import Synchronization
import TestSupport
import Testing

@testable import MediaEngine

@Suite struct RecoderTests {
    private final class Source: LiveSource {
        let codec: VideoCodec
        let makesKeyframes = true
        let output = Promise<any LiveOutput>()
        let keyframeRequests = Atomic(0)
        let rateLimit = Atomic(0)

        init(_ codec: VideoCodec) { self.codec = codec }

        func run(into output: any LiveOutput) async {
            self.output.succeed(output)
            await untilCancelled()
        }

        func requestKeyframe() { keyframeRequests.add(1, ordering: .relaxed) }
        func limitRate(to bitsPerSecond: Int) { rateLimit.store(bitsPerSecond, ordering: .relaxed) }
    }

    private final class Viewers: LiveOutput {
        let wanted = Mutex<[VideoRendition: PictureDemand]>([:])
        private let received = Mutex<[VideoFrame]>([])

        func frames(in codec: VideoCodec) -> [VideoFrame] { received.withLock { $0.filter { $0.codec == codec } } }

        func send(_ picture: LivePicture, to tier: Tier) { received.withLock { $0.append(picture.video) } }
        func send(beginning: LivePicture, to tier: Tier) {}
        func send(_ sound: LiveSound) {}
        func send(_ music: LiveMusic) {}
        func noteInterruption() {}
        func demands(usage: Int) -> [VideoRendition: PictureDemand] { wanted.withLock { $0 } }
    }

    @Test(arguments: [(VideoCodec.h264, VideoCodec.vp8), (.vp8, .h264)])
    func framesPassUntouchedAndALateViewerOfTheOtherCodecGetsOnlyThePresent(own: VideoCodec, other: VideoCodec)
        async throws
    {
        let (source, viewers) = (Source(own), Viewers())
        let recoder = Recoder(source)
        async let _ = recoder.run(into: viewers)
        let output = try await source.output.value
        let film = try Film(own)
        let frames = [try film.frame(squareAt: 0, isKeyframe: true), try film.frame(squareAt: 64)]
        for frame in frames { output.send(LivePicture(frame, capturedAt: .now), to: .full) }
        #expect(viewers.frames(in: own) == frames && viewers.frames(in: other).isEmpty)

        viewers.wanted.withLock { $0[VideoRendition(other, .full)] = PictureDemand(bitsPerSecond: 9_000_000) }
        recoder.requestKeyframe()
        try await eventually("a frame is recoded") { !viewers.frames(in: other).isEmpty }
        let decoder = VideoDecoder()
        #expect(decoder.decode(viewers.frames(in: other)[0]) && decoder.square == 64)
        #expect(source.keyframeRequests.load(ordering: .relaxed) == 0)
    }

    @Test func theSourceIsToldWhatItsOwnViewersNeed() async throws {
        let (source, viewers) = (Source(.h264), Viewers())
        let recoder = Recoder(source)
        async let _ = recoder.run(into: viewers)
        let output = try await source.output.value
        let demand = PictureDemand(bitsPerSecond: 700_000, keyframeInterval: .seconds(60))
        viewers.wanted.withLock { $0[VideoRendition(.h264, .full)] = demand }
        for (age, requests) in [(0, 0), (61, 1)] {
            output.send(LivePicture(VideoFrame(units: [[0x65]]), capturedAt: .now - .seconds(age)), to: .full)
            #expect(source.keyframeRequests.load(ordering: .relaxed) == requests)
        }
        #expect(source.rateLimit.load(ordering: .relaxed) == 700_000)
    }
}
