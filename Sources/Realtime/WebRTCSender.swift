import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Sends H.264 and Opus that are already encoded to one WebRTC receiver, such as a browser.
///
/// Packets are encrypted and sent on the caller's thread, with no queue between. Until the peer has connected they
/// are dropped. A thread of the sender's own answers the peer and paces large frames.
package final class WebRTCSender: Sendable {
    package typealias Instant = ContinuousClock.Instant

    package enum Event: Sendable { case connected, keyframeWanted }

    package enum Profile: String, Sendable {
        case constrainedBaseline = "42e0"
        case main = "4d"
    }

    /// The SDP to return to the peer.
    package let answer: String
    /// For one reader. It ends with the connection, and the connection ends when its reader is cancelled.
    package let events: AsyncStream<Event>

    private struct State {
        var link: PeerLink
        var video: OutgoingTrack?
        var audio: OutgoingTrack?
        var outbox: VideoOutbox
        var needsKeyframe = true
        var nextReport: Instant
    }

    private let socket: RealtimeSocket
    private let state: Mutex<State>
    private let continuation: AsyncStream<Event>.Continuation

    /// Answers an offer, and waits for its maker on a new UDP port of `address`.
    package init(
        offer: String, address: IPv4Address, video: Bool, audio: Bool = true, profile: Profile = .constrainedBaseline
    ) throws {
        let offer = try SessionDescription(offer)
        let ours = SessionDescription.Credentials(fingerprint: try SecureChannel.localFingerprint())
        let socket = try RealtimeSocket(address: address)
        let agreed = try SessionAnswer(
            to: offer, credentials: ours, candidate: socket.local, sendsVideo: video, sendsAudio: audio,
            profile: profile.rawValue)
        let now = Instant.now
        state = Mutex(
            State(
                link: try PeerLink(socket: socket, ours: ours, theirs: offer.credentials, calling: nil, now: now),
                video: agreed.video.map { OutgoingTrack($0, clockRate: 90_000, epoch: now) },
                audio: agreed.audio.map { OutgoingTrack($0, clockRate: 48_000, epoch: now) },
                outbox: VideoOutbox(firstSequence: .random(in: 1..<0x4000), now: now), nextReport: now))
        self.socket = socket
        answer = agreed.text
        let (events, continuation) = AsyncStream<Event>.makeStream(bufferingPolicy: .bufferingOldest(8))
        self.events = events
        self.continuation = continuation
        continuation.onTermination = { [weak self] _ in self?.close() }
        startThread(named: "webrtc") { self.serve() }
    }

    /// What the link is thought to carry, in bits a second.
    package var linkRate: Int? { state.withLock { $0.outbox.estimate.bitsPerSecond } }

    /// Says goodbye to the peer and ends `events`.
    package func close() {
        state.withLock { $0.link.close() }
        socket.wake()
    }

    /// Sends an Opus packet under the caller's numbering, so that a gap upstream is concealed by the receiver.
    ///
    /// - Parameter timestamp: Counts 48,000 a second.
    package func forwardOpus(_ payload: [UInt8], sequence: UInt16, timestamp: UInt32, capturedAt time: Instant = .now) {
        state.withLock { state in
            guard state.link.isOpen,
                let packet = state.audio?.packet(payload[...], sequence: sequence, timestamp: timestamp, at: time)
            else { return }
            state.link.transmit(state.link.encrypt(packet))
        }
    }

    /// Sends a frame, unless the viewer could not decode it or its link is too far behind.
    ///
    /// - Parameter waitsForSound: Lets a browser hold the picture back to match its sound. Otherwise it shows it at once.
    package func send(_ frame: VideoFrame, capturedAt time: Instant, waitsForSound: Bool = false) {
        let (isWaiting, wantsKeyframe) = state.withLock { state in
            guard state.link.isOpen, var video = state.video else { return (false, false) }
            let isBacklogged = state.outbox.isBacklogged
            state.needsKeyframe = isBacklogged || (state.needsKeyframe && !frame.isKeyframe)
            guard !state.needsKeyframe else { return (false, !isBacklogged) }

            let payloads = H264Payload.split(frame)
            let timestamp = video.timestamp(at: time)
            let delay = video.agreed.playoutDelayID.map {
                MediaPacket.playoutDelay(id: $0, milliseconds: waitsForSound ? 10...400 : 0...0)
            }
            for (index, payload) in payloads.enumerated() {
                var packet = video.packet(payload, sequence: state.outbox.nextSequence, timestamp: timestamp, at: time)
                packet.marker = index == payloads.count - 1
                packet.extensions = delay ?? []
                if let bytes = state.link.encrypt(packet) { state.outbox.add(bytes, endsFrame: packet.marker) }
            }
            state.video = video
            for packet in state.outbox.due(now: .now) { state.link.transmit(packet) }
            return (state.outbox.isWaiting, false)
        }
        if isWaiting { socket.wake() }
        if wantsKeyframe { continuation.yield(.keyframeWanted) }
    }

    private func serve() {
        var pause: Duration? = .zero
        var wasOpen: Bool = false
        while let timeout = pause {
            socket.wait(timeout)
            let (isOpen, wantsKeyframe) = state.withLock { state in
                let wantsKeyframe = readDatagrams(&state)
                pause = Self.tick(&state, now: .now)
                return (state.link.isOpen, wantsKeyframe)
            }
            if isOpen, !wasOpen { continuation.yield(.connected) }
            if wantsKeyframe { continuation.yield(.keyframeWanted) }
            wasOpen = isOpen
        }
        continuation.finish()
    }

    /// Returns whether the peer needs a keyframe. It reads only so many, since senders wait for the lock.
    private func readDatagrams(_ state: inout State) -> Bool {
        var wantsKeyframe = false
        let lastHeard = state.link.lastHeard
        for _ in 0..<32 {
            guard let (bytes, source) = socket.receive() else { break }
            let now = Instant.now
            guard case .control(let packets) = state.link.accept(bytes, from: source, now: now), let video = state.video
            else { continue }
            for packet in packets {
                switch packet {
                case .keyframeRequest: wantsKeyframe = true
                case .receiverReport(video.agreed.source, let sequence, let lost):
                    state.outbox.acknowledge(upTo: sequence, less: lost, now: now)
                case .missing(video.agreed.source, let sequences):
                    for repair in state.outbox.repairs(for: sequences, now: now) { state.link.transmit(repair) }
                case .receiverClock(let reporter, let clock):
                    let echo = ControlPacket.receiverClockEcho(reporter: reporter, clock: clock)
                    if let report = video.report(now: now) {
                        state.link.send([report, echo], from: video.agreed.source)
                    }
                default: break
                }
            }
        }
        // A peer reports about every second. After an outage it needs a keyframe, and a browser is slow to ask.
        return wantsKeyframe || (state.video != nil && state.link.lastHeard - lastHeard > .seconds(2))
    }

    /// Does what is due, and returns how long to wait for the next datagram, or nil at the end.
    private static func tick(_ state: inout State, now: Instant) -> Duration? {
        state.link.tick(now: now)
        guard state.link.isOpen else { return state.link.isClosed ? nil : .milliseconds(25) }
        for packet in state.outbox.due(now: now) { state.link.transmit(packet) }
        if now >= state.nextReport {
            state.nextReport = now + .milliseconds(500)
            for track in [state.video, state.audio] {
                if let track, let report = track.report(now: now) {
                    state.link.send([report], from: track.agreed.source)
                }
            }
        }
        return state.outbox.isWaiting ? .milliseconds(1) : .milliseconds(state.video == nil ? 500 : 100)
    }
}
