import HearthBase
import Synchronization

/// Plays a live Opus stream on this machine's speakers or headphones.
///
/// The sound card pulls the samples, so its clock sets the pace and the jitter buffer absorbs the difference.
package final class LiveSpeaker: Sendable {
    private struct State: ~Copyable {
        var playout: Playout
        var samplesPushed = 0
        var timePushed: Duration { .nanoseconds(samplesPushed * 1_000_000 / (OpusDecoder.sampleRate / 1000)) }
    }

    private let state: Mutex<State>
    private let pipeline: MediaPipeline
    private let source: AppSource

    /// It blocks while GStreamer starts.
    package init() throws {
        state = Mutex(State(playout: try Playout()))
        pipeline = try MediaPipeline(
            """
            appsrc name=source format=time \
            caps=audio/x-raw,format=F32LE,layout=interleaved,rate=\(OpusDecoder.sampleRate),channels=2 \
            ! audioconvert ! audioresample ! autoaudiosink name=output
            """)
        source = try pipeline.element.child("source", as: AppSource.self)
    }

    /// Takes a packet in any order; `number` tells its place.
    package func insert(_ opus: [UInt8], number: Int) { state.withLock { $0.playout.insert(opus, number: number) } }

    /// The time from a packet's arrival to its sound: the jitter buffer, plus all that the sound card has yet to
    /// play. Nil until the card is running.
    package var latency: Duration? {
        guard let played = pipeline.element.position, played > .zero else { return nil }
        return state.withLock { $0.playout.delay + max($0.timePushed - played, .zero) }
    }

    /// Opens the output, and plays for as long as `feed` runs.
    package func play(while feed: @escaping @Sendable () async throws -> Void) async throws {
        source.onNeedData { [weak self] in self?.pushNext() }
        defer { LibraryThreads.start(in: "GStreamer") { [pipeline] in pipeline.element.setState(.null) } }
        _ = try await callLibrary("The sound output") { [pipeline] in pipeline.element.setState(.playing) }
        // With no sound card, `autoaudiosink` would play into nothing while the TV stays silent.
        let fakeSink = try? pipeline.element.child("output").child("fake-audio-sink")  // Absent when all is well.
        guard fakeSink == nil else { throw Self.noOutput("none was found") }
        try await race(
            feed,
            { [pipeline] in
                for await case .error(let failure, _, _) in pipeline.messages {
                    throw Self.noOutput(failure.description)
                }
            })
    }

    private func pushNext() {
        let (samples, start, end) = state.withLock { state in
            let samples = state.playout.next()
            let start = state.timePushed
            state.samplesPushed += samples.count / OpusDecoder.channels
            return (samples, start, state.timePushed)
        }
        samples.withUnsafeBytes { _ = source.push($0, timestamp: start, duration: end - start) }
    }

    private static func noOutput(_ reason: String) -> Failure {
        Failure(
            .system, "This machine's sound output cannot be used: \(reason).",
            hint: "Check its speakers or headphones, or listen in the web app.")
    }
}
