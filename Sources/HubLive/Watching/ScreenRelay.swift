import BeamKit
import HearthNet
import MediaEngine
import Synchronization

/// Passes one BeamRoom host's frames to browsers by WebRTC, as they are. It watches only while a browser does.
final class ScreenRelay: Sendable {
    private struct State {
        var senders: [ObjectIdentifier: WebRTCSender] = [:]
        var connected: Set<ObjectIdentifier> = []
        /// From the last keyframe on, so that a new browser has a picture at once. Empty if that grew too long.
        var recent: [(frame: VideoFrame, time: ContinuousClock.Instant)] = []
        var hasEnded = false
    }

    private let viewer: BeamViewer
    private let state = Mutex(State())
    private let deserted = Promise<Void>()

    init(host: Endpoint, name: String) { viewer = BeamViewer(host: host, name: name) }

    /// What the host shows to its owner.
    var code: String { viewer.code }

    /// False if the relay has ended, so that a new one is needed.
    func add(_ sender: WebRTCSender) -> Bool {
        state.withLock { state in
            if !state.hasEnded { state.senders[ObjectIdentifier(sender)] = sender }
            return !state.hasEnded
        }
    }

    var browserCount: Int { state.withLock { $0.senders.count } }

    /// Watches the host until it refuses, or the last browser has left.
    func run() async throws {
        defer {
            let senders = state.withLock { state in
                state.hasEnded = true
                return state.senders.values
            }
            for sender in senders { sender.close() }
        }
        try await race(
            { try await self.deserted.value },
            { try await self.viewer.run { if case .frame(let frame) = $0 { self.forward(frame) } } })
    }

    /// Serves a browser that was added, until it leaves.
    func serve(_ sender: WebRTCSender) async {
        let id = ObjectIdentifier(sender)
        for await event in sender.events {
            let needsKeyframe = state.withLock { state in
                guard event == .connected else { return true }
                for (frame, time) in state.recent { sender.send(frame, capturedAt: time) }
                state.connected.insert(id)
                return state.recent.isEmpty
            }
            if needsKeyframe { viewer.requestKeyframe() }
        }
        state.withLock { state in
            state.senders[id] = nil
            state.connected.remove(id)
            state.hasEnded = state.hasEnded || state.senders.isEmpty
            if state.hasEnded { deserted.succeed(()) }
        }
    }

    private func forward(_ frame: VideoFrame) {
        let now = ContinuousClock.now
        state.withLock { state in
            if frame.isKeyframe { state.recent = [] }
            if frame.isKeyframe || !state.recent.isEmpty { state.recent.append((frame, now)) }
            if state.recent.count > 150 || state.recent.reduce(0, { $0 + $1.frame.byteCount }) > 2 << 20 {
                state.recent = []
            }
            for id in state.connected { state.senders[id]?.send(frame, capturedAt: now) }
        }
    }
}
