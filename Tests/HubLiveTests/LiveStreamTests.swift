import HearthBase
import MediaModel
import Synchronization
import TestSupport
import Testing

@testable import HubLive

@Suite struct LiveStreamTests {
    private final class Source: LiveSource {
        let makesKeyframes: Bool
        let history = Mutex<[String]>([])
        let failure = Mutex(Promise<Void>())

        init(makesKeyframes: Bool = false) { self.makesKeyframes = makesKeyframes }

        var steps: [String] { history.withLock { $0 } }

        func run(into output: any LiveOutput) async throws {
            let failure = failure.withLock { exchange(&$0, with: Promise()) }
            history.withLock { $0.append("start") }
            defer { history.withLock { $0.append("stop") } }
            try await failure.value
        }

        func requestKeyframe() { history.withLock { $0.append("keyframe") } }
    }

    private final class Sink: LiveSink {
        let codec: VideoCodec?
        let linkRate: Int?
        private let received = Mutex<[Int]>([])

        init(codec: VideoCodec = .h264, linkRate: Int? = nil) {
            self.codec = codec
            self.linkRate = linkRate
        }

        var numbers: [Int] { received.withLock { $0 } }

        func send(_ picture: LivePicture) { received.withLock { $0.append(Int(picture.video.units[0][1])) } }
        func send(_ sound: LiveSound) { received.withLock { $0.append(sound.number) } }
    }

    private func picture(_ number: UInt8, isKeyframe: Bool = false) -> LivePicture {
        LivePicture(VideoFrame(units: [[isKeyframe ? 5 : 1, number]]), capturedAt: .now)
    }

    /// Returns once the sink is being fed.
    private func attach(_ sink: Sink, to stream: LiveStream) async throws -> Task<Void, any Error> {
        let isFed = Promise<Void>()
        let task = Task {
            try await stream.feed(sink) { _ in
                isFed.succeed(())
                await untilCancelled()
            }
        }
        try await isFed.value
        return task
    }

    private func detach(_ feeding: Task<Void, any Error>) async {
        feeding.cancel()
        _ = await feeding.result
    }

    @Test func theSourceRunsFromTheFirstSinkToTheLastAndEachGetsItsPacketsAtOnce() async throws {
        let source = Source(makesKeyframes: true)
        let stream = LiveStream(source, tasks: TaskPool())
        let sinks = [Sink(), Sink()]
        #expect(source.steps.isEmpty)

        let first = try await attach(sinks[0], to: stream)
        try await eventually("it runs") { source.steps == ["start"] }
        stream.send(LiveSound(opus: [], number: 1))
        let second = try await attach(sinks[1], to: stream)
        stream.send(LiveSound(opus: [], number: 2))
        await detach(first)
        stream.send(LiveSound(opus: [], number: 3))
        #expect(sinks.map(\.numbers) == [[1, 2], [2, 3]])
        #expect(!source.steps.contains("stop"))

        await detach(second)
        #expect(source.steps.last == "stop" && source.steps.count { $0 == "start" } == 1)
    }

    @Test func aFailureIsToldOnceAndToEverySinkAndTheNextSinkStartsAfresh() async throws {
        let source = Source(makesKeyframes: true)
        let breakdown = source.failure.withLock { $0 }
        let told = Mutex<[String]>([])
        let stream = LiveStream(source, tasks: TaskPool()) { failure in told.withLock { $0.append(failure.message) } }
        let feedings = [try await attach(Sink(), to: stream), try await attach(Sink(), to: stream)]
        breakdown.fail(Failure(.refused, "It is off."))
        for feeding in feedings { await #expect(throws: Failure(.refused, "It is off.")) { try await feeding.value } }

        let again = try await attach(Sink(), to: stream)
        try await eventually("it runs again") { source.steps.count { $0 == "start" } == 2 }
        await detach(again)
        #expect(told.withLock { $0 } == ["It is off."])
    }

    @Test(arguments: [(false, [2, 3, 4, 5]), (true, [5])])
    func aLateViewerBeginsWithAKeyframe(makesKeyframes: Bool, expected: [Int]) async throws {
        let stream = LiveStream(Source(makesKeyframes: makesKeyframes), tasks: TaskPool())
        let early = Sink()
        let late = Sink()
        let first = try await attach(early, to: stream)
        for number: UInt8 in 1...3 { stream.send(picture(number, isKeyframe: number == 2), to: .full) }
        let second = try await attach(late, to: stream)
        #expect(stream.demands(usage: 0)[VideoRendition(.h264, .full)]?.wantsKeyframe == makesKeyframes)
        stream.send(picture(4), to: .full)
        stream.send(picture(5, isKeyframe: true), to: .full)
        #expect(early.numbers == [2, 3, 4, 5] && late.numbers == expected)
        await detach(first)
        await detach(second)
    }

    @Test func vp8IsDemandedOnlyWhileAViewerTakesItAndAtThatViewersRate() async throws {
        let stream = LiveStream(Source(makesKeyframes: true), tasks: TaskPool())
        let usual = Sink(linkRate: 30_000_000)
        let other = Sink(codec: .vp8, linkRate: 1_000_000)
        let feedings = [try await attach(usual, to: stream), try await attach(other, to: stream)]
        #expect(stream.demands(usage: 5_000_000)[VideoRendition(.vp8, .full)]?.bitsPerSecond == 1_000_000)
        stream.send(picture(1, isKeyframe: true), to: .full)
        stream.send(LivePicture(VideoFrame(units: [[0, 2]], codec: .vp8), capturedAt: .now), to: .full)
        #expect(usual.numbers == [1] && other.numbers == [2])
        await detach(feedings[1])
        #expect(Array(stream.demands(usage: 0).keys) == [VideoRendition(.h264, .full)])
        await detach(feedings[0])
    }

    @Test func aSlowViewerGetsTheLightTierAlone() async throws {
        let stream = LiveStream(Source(makesKeyframes: true), tasks: TaskPool())
        let fast = Sink(linkRate: 30_000_000)
        let slow = Sink(linkRate: 1_000_000)
        let feedings = [try await attach(fast, to: stream), try await attach(slow, to: stream)]
        let rates = [VideoRendition(.h264, .full): 30_000_000, VideoRendition(.h264, .light): 1_000_000]
        #expect(stream.demands(usage: 5_000_000).mapValues(\.bitsPerSecond) == rates)
        stream.send(picture(1, isKeyframe: true), to: .full)
        stream.send(picture(2, isKeyframe: true), to: .light)
        #expect(fast.numbers == [1] && slow.numbers == [2])
        for feeding in feedings { await detach(feeding) }
    }
}
