import CGStreamer
import HearthNet
import Synchronization

/// Fetches and decodes one track, as fast as it is read, without the encoder's padding.
final class AudioDecoder {
    private enum Stage { case connecting, opening, seeking, flowing }

    /// An exact seek reads a file without an index from its start, which is too slow above this size.
    private static let exactSeekLimit = 64 << 20

    let item: PlayerItem
    private(set) var details = StreamDetails()
    private(set) var streamTitle: String?
    /// Set once there is nothing more to read.
    private(set) var outcome: PlaybackOutcome?
    /// Where the next sound begins, in seconds.
    private(set) var time: Double

    private let pipeline: WatchedPipeline
    private let sink: AppSink
    private let reader = WebReader()
    private let connecting: Task<Void, Never>
    private let inspector: StreamInspector
    private let signals = Signals()
    private var stage = Stage.connecting
    private var ending: PlaybackOutcome?
    private var padding: EncoderPadding?
    private var knowsExactTime = true
    private var hasGivenSound = false
    private var ahead: Sound?

    private final class Signals: Sendable {
        let isConnected = Atomic(false)
        /// Set while the player waits for sound, so that only then a new buffer wakes it.
        let isWaiting = Atomic(true)
    }

    init(_ item: PlayerItem, from start: Double, options: PlayerOptions, showsPictures: Bool, wake: @escaping Wake)
        throws
    {
        (self.item, time) = (item, start)
        reader.url = item.url
        if item.mayUseLoopback { reader.allowLoopback() }
        // The request travels while the pipeline is built, which the first time includes starting GStreamer.
        connecting = Task { [reader, signals] in
            await reader.open()
            signals.isConnected.store(true, ordering: .sequentiallyConsistent)
            wake()
        }
        let convert = "audioconvert dithering=none"
        let gain =
            options.replayGain == .off ? "" : "! rgvolume album-mode=\(options.replayGain == .album) ! \(convert)"
        let only = showsPictures ? "" : "caps=audio/x-raw expose-all-streams=false"
        pipeline = try WatchedPipeline(
            """
            \(WebSource.factory) name=source ! decodebin name=decoder \(only)
            \(convert) name=input \(gain) ! \(Speaker.caps)
            ! appsink name=sink sync=false max-buffers=16 emit-signals=true enable-last-sample=false
            """, wake: wake)
        let source = try pipeline.element.child("source")
        guard let input = try pipeline.element.child("input").pad("sink") else { throw GStreamer.Failure("no input") }
        inspector = StreamInspector(
            source: source, decoder: try pipeline.element.child("decoder"), input: input, wake: wake)
        sink = try pipeline.element.child("sink", as: AppSink.self)
        sink.connect("new-sample") { [signals] _ in
            if signals.isWaiting.exchange(false, ordering: .sequentiallyConsistent) { wake() }
        }
        WebSource.attach(reader, to: source.raw)
    }

    deinit { connecting.cancel() }

    /// Takes in the pipeline's news.
    func poll() {
        if stage == .connecting, signals.isConnected.load(ordering: .sequentiallyConsistent) {
            stage = .opening
            pipeline.element.setState(.paused)
        }
        for message in pipeline.takeMessages() where ending == nil {
            switch message {
            case .asyncDone where stage != .flowing && !inspector.hasPicture: prerolled()
            case .endOfStream: ending = .ended
            case .error(let error, _, let detail): ending = outcome(of: Failure(playing: error, detail: detail))
            case .tags(let tags):
                details.note(tags: tags)
                if reader.resource?.isBroadcast == true, let title = tags["title"]?.trimmed.nonEmpty {
                    streamTitle = tags["artist"].map { "\($0) - \(title)" } ?? title
                }
            default: break
            }
        }
        if stage == .opening, inspector.hasAllStreams {
            if inspector.hasPicture {
                ending = .hasPicture
            } else if !inspector.hasSound {
                ending = .failed(Self.silent)
            }
        }
        guard stage == .flowing, ending == nil else { return }
        pipeline.update(&details, from: reader.resource)
        inspector.format.map { details.note(format: $0) }
    }

    /// The next sound, if any is ready, without taking it.
    func peek() -> Sound? {
        if ahead == nil, outcome == nil {
            signals.isWaiting.store(true, ordering: .sequentiallyConsistent)
            while stage == .flowing, ahead == nil, let sound = sink.pull(timeout: .zero, trim) { ahead = sound }
            if ahead != nil { signals.isWaiting.store(false, ordering: .sequentiallyConsistent) }
            if ahead == nil {
                outcome = ending == .ended && !hasGivenSound && time == 0 ? .failed(Self.silent) : ending
            }
        }
        return ahead
    }

    func advance() {
        guard let sound = ahead.take() else { return }
        time += Double(sound.frames) / Double(sound.shape.rate)
        hasGivenSound = true
    }

    private static let silent = Failure(.unsupported, "It holds no sound that can be played.")

    private func prerolled() {
        pipeline.update(&details, from: reader.resource)
        if stage == .opening {
            padding = inspector.takePadding()
            if time > 0 {
                knowsExactTime = reader.resource?.length ?? 0 < Self.exactSeekLimit
                stage = .seeking
                let lead = Double(padding?.leading ?? 0) / Double(max(1, inspector.format?.integer("rate") ?? 1))
                if details.canSeek, pipeline.element.seek(to: .seconds(time + lead), exactly: knowsExactTime) { return }
                (time, knowsExactTime) = (0, true)
            }
        }
        stage = .flowing
        pipeline.element.setState(.playing)
    }

    private func outcome(of failure: Failure) -> PlaybackOutcome {
        let head = inspector.takeHead().prefix(1024)
        let isText = !head.isEmpty && (head.starts(with: [0xFF, 0xFE]) || !head.contains { $0 < 0x09 })
        let isManifest = ["#EXT-X-", "<MPD"].contains { head.firstRange(of: Array($0.utf8)) != nil }
        return isText && !isManifest ? .isText : .failed(failure)
    }

    /// Nil if nothing is left of the buffer.
    private func trim(_ sample: AppSink.Sample) -> Sound? {
        guard let format = sample.format, let rate = format.integer("rate"), rate > 0,
            let channels = format.integer("channels"), channels > 0
        else { return nil }
        let frameBytes = channels * (format.fields["format"] == "S16LE" ? 2 : 4)
        func frame(at time: Duration) -> Int { Int(clamping: time.inSeconds * Double(rate)) }

        return sample.buffer.withBytes { bytes in
            let first = sample.buffer.timestamp.map(frame) ?? 0
            var kept = first..<first + bytes.count / frameBytes
            if sample.buffer.timestamp != nil {
                let packetEnd = inspector.lastPacketEnd.map(frame)
                kept = padding?.kept(of: kept, trimmingEnd: knowsExactTime || packetEnd != nil) ?? kept
                if let packetEnd, kept.contains(packetEnd), kept.upperBound - packetEnd > 1 {
                    kept = kept.lowerBound..<packetEnd
                }
            }
            guard !kept.isEmpty else { return nil }
            let part = bytes[(kept.lowerBound - first) * frameBytes..<(kept.upperBound - first) * frameBytes]
            return Sound(
                shape: .init(caps: sample.capsText, rate: rate, frameBytes: frameBytes), bytes: Array(part), time: time)
        }
    }
}
