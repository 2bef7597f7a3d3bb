import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Receives video and Opus, with no jitter buffer: each frame is handed on as soon as it is whole.
package final class WebRTCReceiver: Sendable {
    /// All are called on the receiving thread.
    package struct Handlers: Sendable {
        /// Takes the frames that became whole together. Returning false asks for a keyframe.
        let video: @Sendable ([LivePicture]) -> Bool
        /// Takes the slices so far of the next frame, for a decoder that would start early.
        let beginning: @Sendable (VideoFrame) -> Void
        let audio: @Sendable (LiveSound) -> Void

        package init(
            video: @escaping @Sendable ([LivePicture]) -> Bool,
            beginning: @escaping @Sendable (VideoFrame) -> Void = { _ in },
            audio: @escaping @Sendable (LiveSound) -> Void
        ) {
            self.video = video
            self.beginning = beginning
            self.audio = audio
        }
    }

    package struct Status: Sendable {
        /// When the sender last showed that its video goes on, and when a frame last came. At first, both are the start.
        package let lastVideo: ContinuousClock.Instant
        package let lastFrame: ContinuousClock.Instant
        package let lostPackets: Int
    }

    struct State {
        var link: PeerLink
        var inflow: Inflow
    }

    let state: Mutex<State>
    private let socket: RealtimeSocket
    /// What its reports call this side.
    private let source = UInt32.random(in: 1 ... .max)

    init(socket: RealtimeSocket, link: PeerLink, video: AgreedTrack, audio: AgreedTrack?) {
        self.socket = socket
        state = Mutex(State(link: link, inflow: Inflow(video: video, audio: audio, now: .now)))
    }

    package var status: Status {
        state.withLock {
            Status(lastVideo: $0.inflow.lastVideo, lastFrame: $0.inflow.lastFrame, lostPackets: $0.inflow.lostPackets)
        }
    }

    /// Receives until either side says goodbye, the sender falls silent, or the task is cancelled.
    package func run(_ handlers: Handlers) async throws {
        try await withTaskCancellationHandler {
            try await offload { self.receive(handlers) }
        } onCancel: {
            close()
        }
    }

    /// Asks until one comes, and goes on delivering meanwhile.
    package func requestKeyframe() {
        if !state.withLock({ exchange(&$0.inflow.wantsKeyframe, with: true) }) { socket.wake() }
    }

    package func limitRate(to bitsPerSecond: Int) { state.withLock { $0.inflow.rateLimit = bitsPerSecond } }

    package func close() {
        state.withLock { $0.link.close() }
        socket.wake()
    }

    private func receive(_ handlers: Handlers) {
        var pause: Duration? = .zero
        while let timeout = pause {
            if timeout > .zero { socket.wait(timeout) }
            let delivery = state.withLock { state in
                pause = exchangePackets(&state)
                return state.inflow.takeDelivery()
            }
            delivery.sounds.forEach(handlers.audio)
            if !delivery.pictures.isEmpty, !handlers.video(delivery.pictures) {
                state.withLock { $0.inflow.awaitKeyframe() }
            } else if let beginning = delivery.beginning {
                handlers.beginning(beginning)
            }
        }
    }

    /// Reads what waits and answers it, so that repairs travel while the frames are decoded. Returns how long to wait
    /// for more, or nil at the end.
    private func exchangePackets(_ state: inout State) -> Duration? {
        for _ in 0..<512 {
            guard let (bytes, sender) = socket.receive() else { break }
            let now = ContinuousClock.now
            if let incoming = state.link.accept(bytes, from: sender, now: now) {
                state.inflow.accept(incoming, now: now)
            }
        }
        let now = ContinuousClock.now
        state.link.tick(now: now)
        guard state.link.isOpen else { return state.link.isClosed ? nil : .milliseconds(20) }
        if let (report, others) = state.inflow.feedback(now: now) {
            state.link.send(report, with: others, from: source)
        }
        return state.inflow.pause
    }
}
