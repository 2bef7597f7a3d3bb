import MediaModel
import Synchronization

/// Live stereo sound as an unbroken stream of WAV, MP3 or bare samples.
package final class SoundWriter: LiveEncoder {
    package enum Format: Sendable { case wav, mp3, l16 }

    /// Ten seconds in pieces of 10 ms.
    private static let mostWaiting = 1_000
    /// The frames that LAME and a decoder put before the sound.
    private static let mp3Delay = 1105

    package let bytes: AsyncStream<[UInt8]>

    private let reader: AsyncStream<[UInt8]>.Continuation
    private let rate: Int
    private let isBigEndian: Bool
    private let mp3: (pipeline: MediaPipeline, source: AppSource)?
    private let frames = Atomic(0)

    /// It blocks while GStreamer starts.
    package init(_ format: Format, rate: Int) throws {
        let (bytes, reader) = AsyncStream<[UInt8]>.makeStream(bufferingPolicy: .bufferingOldest(Self.mostWaiting))
        self.bytes = bytes
        self.reader = reader
        self.rate = rate
        isBigEndian = format == .l16
        mp3 = format == .mp3 ? try Self.mp3Encoder(rate: rate, writingTo: reader) : nil
        if format == .wav { reader.yield(WaveHeader.bytes(sampleRate: rate, channels: 2, length: nil)) }
    }

    /// How much sound it has been given.
    package var written: Duration { .seconds(frames.load(ordering: .relaxed)) / rate }

    /// How much later in the player's stream a sample is than in what was written.
    package var delay: Duration { mp3 == nil ? .zero : .seconds(Self.mp3Delay) / rate }

    /// One caller at a time.
    package func write(_ levels: [Int16]) {
        let begin = written
        frames.add(levels.count / 2, ordering: .relaxed)
        let pcm = (isBigEndian ? levels.map(\.bigEndian) : levels).withUnsafeBytes { Array($0) }
        if let mp3 {
            mp3.source.push(pcm, timestamp: begin, duration: written - begin)
        } else if case .dropped = reader.yield(pcm) {
            reader.finish()
        }
    }

    /// At a constant and high rate, a player's buffer of so many bytes is as short as it can be.
    private static func mp3Encoder(rate: Int, writingTo reader: AsyncStream<[UInt8]>.Continuation) throws
        -> (pipeline: MediaPipeline, source: AppSource)
    {
        let pipeline = try MediaPipeline(
            """
            appsrc name=source is-live=true format=time \
            caps=audio/x-raw,format=S16LE,layout=interleaved,rate=\(rate),channels=2 \
            ! audioconvert ! lamemp3enc target=bitrate cbr=true bitrate=320 ! appsink name=output sync=false async=false
            """
        ) { if case .error = $0 { reader.finish() } }
        try pipeline.element.child("output", as: AppSink.self).onSample { sample in
            if case .dropped = reader.yield(sample.buffer.bytes) { reader.finish() }
        }
        pipeline.element.setState(.playing)
        return (pipeline, try pipeline.element.child("source", as: AppSource.self))
    }
}
