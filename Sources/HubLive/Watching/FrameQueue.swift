import MediaModel
import Synchronization

/// Passes frames on to a decoder, which is too slow for the source's thread. After an overflow it waits for a keyframe.
final class FrameQueue: LiveSink {
    let frames: AsyncStream<VideoFrame>
    private let queue: AsyncStream<VideoFrame>.Continuation
    private let isBroken = Atomic(false)
    private let interrupted: @Sendable () -> Void

    init(interrupted: @escaping @Sendable () -> Void) {
        let (frames, queue) = AsyncStream<VideoFrame>.makeStream(bufferingPolicy: .bufferingOldest(60))
        self.frames = frames
        self.queue = queue
        self.interrupted = interrupted
    }

    func send(_ picture: LivePicture) {
        guard picture.video.isKeyframe || !isBroken.load(ordering: .relaxed) else { return }
        let isQueued = if case .enqueued = queue.yield(picture.video) { true } else { false }
        isBroken.store(!isQueued, ordering: .relaxed)
    }

    func noteInterruption() { interrupted() }
}
