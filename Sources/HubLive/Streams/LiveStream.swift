import HearthBase
import MediaModel
import Synchronization

/// Hands one source's packets to any number of sinks. The source runs from the first sink's arrival until the last
/// has left.
///
/// Packets are passed on synchronously on the source's thread, with no queue between.
package final class LiveStream: Sendable {
    /// A sink's place in the stream, while `feed` runs.
    package struct Subscription: Sendable {
        fileprivate let id: Int
        fileprivate let stream: LiveStream
        /// Its tier now, and after each move. For one reader.
        package let tiers: AsyncStream<Tier>

        package func requestKeyframe() {
            stream.state.withLock { $0.sinks.requestKeyframe(for: id) }
            stream.source.requestKeyframe()
        }
    }

    /// One run of the source.
    private struct Run {
        let task: Task<Void, Never>
        /// Settled if the source ends by itself.
        let outcome: Promise<Void>
        var isEnding = false
    }

    private struct State {
        var sinks = SinkTable()
        var recent = RecentPictures()
        /// The newest.
        var run: Run?
    }

    private struct Nobody: LiveSink {
        let codec: VideoCodec? = nil
    }

    private let source: any LiveSource
    private let tasks: TaskPool
    private let onFailure: @Sendable (Failure) -> Void
    private let state = Mutex(State())

    /// - Parameter onFailure: Called once for each run that fails, before the sinks' `feed` calls throw.
    package init(_ source: any LiveSource, tasks: TaskPool, onFailure: @escaping @Sendable (Failure) -> Void = { _ in })
    {
        self.source = source
        self.tasks = tasks
        self.onFailure = onFailure
    }

    /// The codec that costs its source least.
    var codec: VideoCodec { source.codec }

    /// Feeds `sink` until `work` returns or the source ends. For the last sink, it also waits for the source to let go.
    package func feed(
        _ sink: some LiveSink,
        while work: @escaping @Sendable (Subscription) async throws -> Void = { _ in await untilCancelled() }
    ) async throws {
        let (subscription, outcome) = add(sink)
        do {
            try await race({ try await outcome.value }, { try await work(subscription) })
        } catch {
            await remove(subscription.id)
            throw error
        }
        await remove(subscription.id)
    }

    /// Keeps the source running during `work`, for a sink that is not ready yet.
    package func hold(while work: @escaping @Sendable () async throws -> Void) async throws {
        try await feed(Nobody()) { _ in try await work() }
    }

    private func add(_ sink: some LiveSink) -> (Subscription, outcome: Promise<Void>) {
        let (tiers, tierChanges) = AsyncStream<Tier>.makeStream(bufferingPolicy: .bufferingNewest(1))
        let (id, outcome, needsKeyframe) = state.withLock { state in
            let wasRunning = state.run?.isEnding == false
            let run = state.run.flatMap { wasRunning ? $0 : nil } ?? start(after: state.run)
            state.run = run
            if !wasRunning { state.recent = RecentPictures() }
            // Under the lock, so that no newer picture overtakes them.
            let recent = sink.codec == source.codec ? state.recent.pictures : []
            for picture in recent { sink.send(picture) }
            let hasStarted = !recent.isEmpty
            let id = state.sinks.add(sink, hasStarted: hasStarted) { tierChanges.yield($0) }
            return (id, run.outcome, wasRunning && !hasStarted)
        }
        if needsKeyframe { source.requestKeyframe() }
        return (Subscription(id: id, stream: self, tiers: tiers), outcome)
    }

    private func remove(_ id: Int) async {
        let ending = state.withLock { state -> Task<Void, Never>? in
            state.sinks.remove(id)
            guard state.sinks.isEmpty else { return nil }
            state.run?.isEnding = true
            return state.run?.task
        }
        ending?.cancel()
        await ending?.value
    }

    /// An earlier run is waited for, since its goodbye to a device would end this one.
    private func start(after earlier: Run?) -> Run {
        let outcome = Promise<Void>()
        let earlierTask = earlier?.task
        let task = tasks.spawn { [self] in
            await earlierTask?.value
            var result = Result<Void, any Error>.success(())
            do {
                try Task.checkCancellation()
                try await source.run(into: self)
            } catch {
                result = .failure(error)
            }
            state.withLock { if $0.run?.outcome === outcome { $0.run?.isEnding = true } }
            if case .failure(let error) = result, !Task.isCancelled { onFailure(Failure(error)) }
            outcome.resolve(result)
        }
        return Run(task: task, outcome: outcome)
    }
}

extension LiveStream: LiveOutput {
    package func send(_ picture: LivePicture, to tier: Tier) {
        let isKeyframe = picture.video.isKeyframe
        let rendition = VideoRendition(picture.video.codec, tier)
        let isKept = !source.makesKeyframes && rendition == VideoRendition(source.codec, .full)
        let sinks = state.withLock { state in
            if isKept { state.recent.add(picture, isKeyframe: isKeyframe) }
            return state.sinks.takers(ofPictureIn: rendition, isKeyframe: isKeyframe)
        }
        for sink in sinks { sink.send(picture) }
    }

    package func send(beginning: LivePicture, to tier: Tier) {
        let rendition = VideoRendition(beginning.video.codec, tier)
        for sink in state.withLock({ $0.sinks.takers(ofPictureIn: rendition, isKeyframe: false) }) {
            sink.send(beginning: beginning)
        }
    }

    package func send(_ sound: LiveSound) {
        for sink in state.withLock({ $0.sinks.all }) { sink.send(sound) }
    }

    package func send(_ music: LiveMusic) {
        for sink in state.withLock({ $0.sinks.all }) { sink.send(music) }
    }

    package func noteInterruption() {
        for sink in state.withLock({ $0.sinks.all }) { sink.noteInterruption() }
    }

    package func demands(usage: Int) -> [VideoRendition: PictureDemand] {
        // A sink has a lock of its own, which is not taken inside the stream's.
        let rates = state.withLock { $0.sinks.byID }.mapValues { $0.linkRate ?? PictureDemand.linkRates.upperBound }
        return state.withLock { $0.sinks.arrange(rates: rates, usage: usage) }
    }
}
