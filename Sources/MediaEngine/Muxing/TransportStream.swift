import MediaModel
import Synchronization

/// A live picture as an MPEG transport stream, which is what TVs play. Only the sound is converted, to AAC.
package final class TransportStream: LiveEncoder, LiveSink {
    /// The numbers that the muxer gives to the program's table and to the picture.
    package static let packetIDs = (program: 0x20, video: 0x41)

    package let keyframeInterval: Duration?
    /// Players expect frames to keep coming, and some fill a buffer of them before they start.
    package let idleInterval: Duration? = .milliseconds(33)
    /// For one reader. It ends if the reader falls some seconds behind.
    package let bytes: AsyncStream<[UInt8]>

    private let pipeline: MediaPipeline
    private let video: AppSource
    private let sound: AppSource?
    private let start = Mutex<(time: ContinuousClock.Instant, nextSound: Duration)?>(nil)

    package init(hasSound: Bool, keyframeInterval: Duration = .seconds(2)) throws {
        self.keyframeInterval = keyframeInterval
        let soundBranch = """
            appsrc name=sound is-live=true format=time caps=audio/x-opus,channel-mapping-family=0,channels=2,rate=48000 \
            ! opusdec ! audioconvert ! avenc_aac ! aacparse ! queue ! mux.sink_\(Self.packetIDs.video + 1)
            """
        let (bytes, reader) = AsyncStream<[UInt8]>.makeStream(bufferingPolicy: .bufferingOldest(50_000))
        self.bytes = bytes
        pipeline = try MediaPipeline(
            """
            mpegtsmux name=mux latency=100000000 ! appsink name=output sync=false async=false \
            appsrc name=video is-live=true format=time caps=video/x-h264,stream-format=byte-stream,alignment=au \
            ! h264parse ! mux.sink_\(Self.packetIDs.video) \(hasSound ? soundBranch : "")
            """
        ) { if case .error = $0 { reader.finish() } }
        video = try pipeline.element.child("video", as: AppSource.self)
        sound = hasSound ? try pipeline.element.child("sound", as: AppSource.self) : nil
        try pipeline.element.child("output", as: AppSink.self).onSample { sample in
            if case .dropped = reader.yield(sample.buffer.bytes) { reader.finish() }
        }
        pipeline.element.setState(.playing)
    }

    package func send(_ frame: LivePicture) {
        let origin = start.withLock { start in
            start = start ?? (frame.capturedAt, .zero)
            return start?.time ?? frame.capturedAt
        }
        video.push(frame.video.byteStream, timestamp: frame.capturedAt - origin)
    }

    package func send(_ packet: LiveSound) {
        guard let length = OpusDecoder.length(of: packet.opus) else { return }
        let duration = Duration.seconds(length) / OpusDecoder.sampleRate
        // Packets follow each other exactly, unless the sound has had a gap.
        let timestamp: Duration? = start.withLock { start in
            guard let (origin, next) = start else { return nil }
            let actual = (packet.capturedAt ?? .now) - origin
            let timestamp = actual - next > .milliseconds(30) ? actual : next
            start = (origin, timestamp + duration)
            return timestamp
        }
        if let timestamp { sound?.push(packet.opus, timestamp: timestamp, duration: duration) }
    }
}
