import HearthBase
import MediaModel
import Synchronization

/// Wraps a source that passes frames on. Those go to their viewers untouched. Only while a viewer needs the other
/// codec or the light tier are they also decoded and encoded again, on a thread that nobody else waits for.
package final class Recoder: LiveSource {
    /// What the source sends to during one run.
    private final class Run: LiveOutput {
        private struct State {
            var recent = RecentPictures()
            var recoding: Recoding?
            var lastKeyframe: ContinuousClock.Instant?
            var usage = RateMeter()
            var hasEnded = false
        }

        private let source: any LiveSource
        private let output: any LiveOutput
        private let state = Mutex(State())

        init(source: any LiveSource, output: any LiveOutput) {
            self.source = source
            self.output = output
        }

        private var original: VideoRendition { VideoRendition(source.codec, .full) }

        func send(_ picture: LivePicture, to tier: Tier) {
            output.send(picture, to: .full)
            let isKeyframe = picture.video.isKeyframe
            state.withLock { state in
                if isKeyframe { state.lastKeyframe = picture.capturedAt }
                state.usage.add(bytes: picture.video.byteCount, at: picture.capturedAt)
                state.recent.add(picture, isKeyframe: isKeyframe)
                state.recoding?.add(picture)
            }
            meetDemands()
        }

        func send(beginning: LivePicture, to tier: Tier) { output.send(beginning: beginning, to: .full) }
        func send(_ sound: LiveSound) { output.send(sound) }
        func send(_ music: LiveMusic) { output.send(music) }
        func noteInterruption() { output.noteInterruption() }

        /// The usage that counts is the original's, which is measured here.
        func demands(usage: Int = 0) -> [VideoRendition: PictureDemand] {
            output.demands(usage: state.withLock { Int($0.usage.bitsPerSecond) })
        }

        /// Tells the source what the original's viewers need, and starts or ends the recoding for the others.
        func meetDemands() {
            var demands = demands()
            let direct = demands.removeValue(forKey: original)
            let lastKeyframe = state.withLock { state in
                if demands.isEmpty || state.hasEnded {
                    state.recoding.take()?.end()
                } else if state.recoding == nil {
                    state.recoding = Recoding(of: source, startingWith: state.recent.pictures, to: output) { [self] in
                        self.demands().filter { $0.key != original }
                    }
                }
                return state.lastKeyframe
            }
            source.limitRate(to: direct?.bitsPerSecond ?? PictureDemand.linkRates.upperBound)
            guard let direct else { return }
            let isDue = direct.keyframeInterval.flatMap { interval in lastKeyframe.map { .now - $0 >= interval } }
            if direct.wantsKeyframe || isDue == true { source.requestKeyframe() }
        }

        func end() {
            state.withLock { state in
                state.hasEnded = true
                state.recoding.take()?.end()
            }
        }
    }

    private let source: any LiveSource
    private let current = Mutex<Run?>(nil)

    package init(_ source: any LiveSource) { self.source = source }

    package var codec: VideoCodec { source.codec }
    package var makesKeyframes: Bool { source.makesKeyframes }

    package func run(into output: any LiveOutput) async throws {
        let run = Run(source: source, output: output)
        current.withLock { $0 = run }
        defer {
            current.withLock { $0 = nil }
            run.end()
        }
        try await source.run(into: run)
    }

    package func requestKeyframe() { current.withLock { $0 }?.meetDemands() }
}
