import Glibc
import HearthBase
import MediaModel
import Synchronization

/// Live sound as an unbroken stream of WAV, MP3 or bare samples.
///
/// A player that runs dry stops or buffers anew, so the stream keeps this machine's time, and is silent while the
/// source is.
package final class SoundStream: LiveEncoder {
    package enum Format: Sendable { case wav, mp3, l16 }

    /// Ten seconds of 10 ms packets.
    private static let mostWaiting = 1_000

    package let bytes: AsyncStream<[UInt8]>

    private let reader: AsyncStream<[UInt8]>.Continuation
    private let isBigEndian: Bool
    private let playout: Mutex<Playout>
    private let mp3: (pipeline: MediaPipeline, source: AppSource)?
    private let start: ContinuousClock.Instant

    /// It blocks while GStreamer starts.
    package init(_ format: Format) throws {
        let (bytes, reader) = AsyncStream<[UInt8]>.makeStream(bufferingPolicy: .bufferingOldest(Self.mostWaiting))
        self.bytes = bytes
        self.reader = reader
        isBigEndian = format == .l16
        playout = Mutex(try Playout())
        mp3 = format == .mp3 ? try Self.mp3Encoder(writingTo: reader) : nil
        start = .now
        if format == .wav {
            reader.yield(
                WaveHeader.bytes(sampleRate: OpusDecoder.sampleRate, channels: OpusDecoder.channels, length: nil))
        }
        startThread(named: "sound-stream") { [weak self] in
            var samples = 0
            while let due = self?.writePacket(after: &samples) {
                let wait = due - .now
                if wait > .zero { usleep(UInt32(clamping: Int(clamping: wait.inSeconds * 1e6))) }
            }
        }
    }

    package func send(_ sound: LiveSound) { playout.withLock { $0.insert(sound.opus, number: sound.number) } }

    /// How far into the stream a packet that arrives now will be.
    package var liveEdge: Duration { start.duration(to: .now) + playout.withLock { $0.delay } }

    /// Returns when the next packet is due.
    private func writePacket(after count: inout Int) -> ContinuousClock.Instant {
        let samples = playout.withLock { $0.next() }
        let begin = Duration.seconds(count) / OpusDecoder.sampleRate
        count += samples.count / OpusDecoder.channels
        let end = Duration.seconds(count) / OpusDecoder.sampleRate
        let levels = samples.map { Int16(clamping: Int(clamping: Double($0) * 32_768)) }
        let words = isBigEndian ? levels.map(\.bigEndian) : levels.map(\.littleEndian)
        let pcm = words.withUnsafeBytes { Array($0) }
        if let mp3 {
            mp3.source.push(pcm, timestamp: begin, duration: end - begin)
        } else if case .dropped = reader.yield(pcm) {
            reader.finish()
        }
        return start + end
    }

    /// At a constant and high rate, a player's buffer of so many bytes is as short as it can be.
    private static func mp3Encoder(writingTo reader: AsyncStream<[UInt8]>.Continuation) throws
        -> (pipeline: MediaPipeline, source: AppSource)
    {
        let pipeline = try MediaPipeline(
            """
            appsrc name=source is-live=true format=time \
            caps=audio/x-raw,format=S16LE,layout=interleaved,rate=\(OpusDecoder.sampleRate),channels=2 \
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
