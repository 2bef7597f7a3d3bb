import HearthBase
import MediaModel
import Synchronization

/// The elements that turn one track's bytes into samples. It starts paused.
final class DecodingPipeline {
    private final class Reader: Sendable {
        /// Set while the player waits for sound, so that only then a new buffer wakes it.
        let isWaiting = Atomic(true)
    }

    let pipeline: WatchedPipeline
    let inspector: StreamInspector
    /// To be left out of the sound.
    var padding: EncoderPadding?
    /// False after a seek to an estimated place, since the padding at the end can then not be found.
    var knowsExactTime = true

    private let sink: AppSink
    private let input: MediaPad
    private let player = Reader()
    /// Frames to add to the decoder's timestamps.
    private var lag = 0

    /// - Parameter reader: Already open.
    init(_ reader: WebReader, context: PlaybackContext) throws {
        // FLAC names itself and needs no choices made. Sparing it `decodebin` starts the first track 25 ms sooner.
        let isFLAC =
            reader.beginning.starts(with: "fLaC".utf8) && ["flacparse", "flacdec"].allSatisfy(GStreamer.hasElement)
        let only = context.showsPictures ? "" : "caps=audio/x-raw expose-all-streams=false"
        let convert = "audioconvert dithering=none"
        let replayGain = context.options.replayGain
        let gain = replayGain == .off ? "" : "! rgvolume album-mode=\(replayGain == .album) ! \(convert)"
        pipeline = try WatchedPipeline(
            """
            \(WebSource.factory) name=source ! \(isFLAC ? "flacparse ! flacdec !" : "decodebin name=decoder \(only)")
            \(convert) name=input \(gain) ! \(context.soundCaps)
            ! appsink name=sink sync=false max-buffers=16 emit-signals=true enable-last-sample=false
            """, wake: context.wake)
        let source = try pipeline.element.child("source")
        guard let input = try pipeline.element.child("input").pad("sink") else { throw GStreamer.Failure("no input") }
        self.input = input
        inspector = StreamInspector(source: source)
        sink = try pipeline.element.child("sink", as: AppSink.self)

        if !isFLAC { inspector.follow(try pipeline.element.child("decoder"), linkingTo: input, wake: context.wake) }
        sink.connect("new-sample") { [player, wake = context.wake] _ in
            if player.isWaiting.exchange(false, ordering: .sequentiallyConsistent) { wake() }
        }
        WebSource.attach(reader, to: source.raw)
        pipeline.element.setState(.paused)
    }

    /// The decoded sound, before any conversion.
    var format: MediaFormat? { input.format }

    /// The next sound, if any is ready. Otherwise the player is woken when there is some.
    func pull(at time: Double) -> Sound? {
        player.isWaiting.store(true, ordering: .sequentiallyConsistent)
        while let pulled = sink.pull(timeout: .zero, { trim($0, at: time) }) {
            guard let sound = pulled else { continue }
            player.isWaiting.store(false, ordering: .sequentiallyConsistent)
            return sound
        }
        return nil
    }

    /// Nil if nothing is left of the buffer.
    private func trim(_ sample: AppSink.Sample, at time: Double) -> Sound? {
        guard let format = sample.format, let rate = format.integer("rate"), (1...768_000).contains(rate),
            let channels = format.integer("channels"), (1...64).contains(channels)
        else { return nil }
        let frameBytes = channels * (format.fields["format"] == "S16LE" ? 2 : 4)
        func frame(at time: Duration) -> Int { Int(clamping: time.inSeconds * Double(rate)) }

        return sample.buffer.withBytes { bytes in
            let count = bytes.count / frameBytes
            if inspector.stampsEarly { lag = max(lag, count) }
            let first = (sample.buffer.timestamp.map(frame) ?? 0) + lag
            var kept = first..<first + count
            if sample.buffer.timestamp != nil {
                let packetEnd = inspector.lastPacketEnd.map(frame)
                kept = padding?.kept(of: kept, trimmingEnd: knowsExactTime || packetEnd != nil) ?? kept
                if let packetEnd, kept.contains(packetEnd), kept.upperBound - packetEnd > 1 {
                    kept = kept.lowerBound..<packetEnd
                }
            }
            guard !kept.isEmpty else { return nil }
            let part = bytes[(kept.lowerBound - first) * frameBytes..<(kept.upperBound - first) * frameBytes]
            let shape = Sound.Shape(caps: sample.capsText, rate: rate, frameBytes: frameBytes)
            return Sound(shape: shape, bytes: Array(part), time: time)
        }
    }
}
