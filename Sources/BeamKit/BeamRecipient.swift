import HearthNet
import MediaModel
import Synchronization

/// One viewer's video stream. Frames wait in a short queue of its own, so a slow viewer delays nobody else.
package final class BeamRecipient: Sendable {
    private struct Picture {
        let frame: VideoFrame
        let width: Int
        let height: Int
    }

    private struct State {
        var lastGreeting: ContinuousClock.Instant
        var needsKeyframe = true
        var hasEnded = false
    }

    package let viewer: BeamIdentity
    /// For one reader: each time that the viewer needs a keyframe. It ends with the stream.
    package let keyframeRequests: AsyncStream<Void>
    let endpoint: Endpoint

    private let requests: AsyncStream<Void>.Continuation
    private let queue = AsyncStream<Picture>.makeStream(bufferingPolicy: .bufferingOldest(30))
    private let state: Mutex<State>

    init(viewer: BeamIdentity, endpoint: Endpoint, now: ContinuousClock.Instant) {
        self.viewer = viewer
        self.endpoint = endpoint
        let (stream, continuation) = AsyncStream<Void>.makeStream(bufferingPolicy: .bufferingOldest(1))
        keyframeRequests = stream
        requests = continuation
        state = Mutex(State(lastGreeting: now))
    }

    var hasEnded: Bool { state.withLock { $0.hasEnded } }

    var lastGreeting: ContinuousClock.Instant {
        get { state.withLock { $0.lastGreeting } }
        set { state.withLock { $0.lastGreeting = newValue } }
    }

    /// Queues a frame, from any thread. After one has been left out, so are the rest until a keyframe.
    package func send(_ frame: VideoFrame, width: Int, height: Int) {
        state.withLock { state in
            guard !state.needsKeyframe || frame.isKeyframe else { return }
            let result = queue.continuation.yield(Picture(frame: frame, width: width, height: height))
            state.needsKeyframe = if case .enqueued = result { false } else { true }
        }
    }

    func askForKeyframe() { requests.yield() }

    func end() {
        state.withLock { $0.hasEnded = true }
        queue.continuation.finish()
        requests.finish()
    }

    /// Sends until the stream ends or a send fails, which ends it. `onResize` is told of each change of size.
    func deliver(by send: ([UInt8]) throws -> Void, onResize: () -> Void) async throws {
        defer { end() }
        var number = UInt32(0)
        var size: [Int]?
        for await picture in queue.stream where !hasEnded {
            if let size, size != [picture.width, picture.height] { onResize() }
            size = [picture.width, picture.height]
            for part in BeamDatagram.split(picture.frame, number: number, width: picture.width, height: picture.height)
            {
                try send(part.bytes)
                // Nothing is ever sent twice, so a keyframe must not overflow a queue on the way: about 60 Mbit/s.
                if part.index % 32 == 31 { try await Task.sleep(for: .milliseconds(5)) }
            }
            // The stock viewer traps on the largest number.
            number = (number + 1) % .max
        }
    }
}
