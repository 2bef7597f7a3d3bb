import CGStreamer
import HearthBase

/// A piece of decoded sound.
struct Sound {
    struct Shape: Equatable {
        let caps: String
        let rate: Int
        let frameBytes: Int
    }

    let shape: Shape
    let bytes: [UInt8]
    /// Where it begins in its track, in seconds.
    let time: Double

    var frames: Int { bytes.count / shape.frameBytes }
}

/// One unbroken run of sound in one shape, however many tracks it comes from.
final class AudioOutput {
    let speaker: Speaker
    private(set) var isStarted = false
    /// Once set, it takes no more sound and plays out what it has.
    private(set) var isEnding = false
    private(set) var isFinished = false
    /// Seconds heard, as of the last `poll`.
    private(set) var played = 0.0

    private let pipeline: WatchedPipeline
    private let source: AppSource
    private var shape: Sound.Shape?
    private var frames = 0

    init(device: String?, levels: SoundLevels, wake: @escaping Wake) throws {
        pipeline = try WatchedPipeline("pipeline.( appsrc name=source format=time max-bytes=0 )", wake: wake)
        speaker = try Speaker(device: device, levels: levels)
        source = try pipeline.element.child("source", as: AppSource.self)
        gst_bin_add(pipeline.element.pointer(), speaker.element.pointer())
        gst_element_link(source.pointer(), speaker.element.pointer())
        pipeline.element.setState(.paused)
    }

    deinit { pipeline.element.setState(.null) }

    /// Seconds taken so far.
    var written: Double { shape.map { Double(frames) / Double($0.rate) } ?? 0 }
    var queued: Double { written - played }

    func accepts(_ sound: Sound) -> Bool { !isEnding && sound.shape == (shape ?? sound.shape) }

    /// Returns where in the output it begins, in seconds.
    func write(_ sound: Sound) -> Double {
        if exchange(&shape, with: sound.shape) == nil {
            source.set("caps", sound.shape.caps)
            // The sound server sometimes swallows the first frames of a new stream.
            pushSilence(milliseconds: 2)
        }
        defer { push(sound.bytes) }
        return written
    }

    func setPlaying(_ isPlaying: Bool) {
        isStarted = isStarted || isPlaying
        pipeline.element.setState(isPlaying ? .playing : .paused)
    }

    func end() {
        guard !exchange(&isEnding, with: true) else { return }
        // The sound server's clock may run a little ahead, and what has not been heard by the end is thrown away.
        pushSilence(milliseconds: 50)
        source.endStream()
    }

    func poll() throws(Failure) {
        for message in pipeline.takeMessages() {
            if case .error(let error, _, _) = message { throw Failure(speaker: error) }
            if message == .endOfStream { isFinished = true }
        }
        guard isStarted else { return }
        played = isFinished ? written : min(written, max(played, pipeline.element.position?.inSeconds ?? 0))
    }

    private func pushSilence(milliseconds: Int) {
        if let shape { push([UInt8](repeating: 0, count: max(1, shape.rate * milliseconds / 1000) * shape.frameBytes)) }
    }

    private func push(_ bytes: [UInt8]) {
        guard let shape else { return }
        let start = Duration.seconds(frames) / shape.rate
        frames += bytes.count / shape.frameBytes
        source.push(bytes, timestamp: start, duration: .seconds(frames) / shape.rate - start)
    }
}
