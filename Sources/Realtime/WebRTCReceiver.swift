import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Receives H.264 and Opus from a WHEP server, with no jitter buffer: each frame is handed on as soon as it is whole.
package final class WebRTCReceiver: Sendable {
    /// Both are called on the receiving thread.
    package struct Handlers: Sendable {
        /// Takes the frames that became whole together. Returning false asks for a keyframe.
        let video: @Sendable ([VideoFrame]) -> Bool
        let audio: @Sendable ([UInt8]) -> Void

        package init(video: @escaping @Sendable ([VideoFrame]) -> Bool, audio: @escaping @Sendable ([UInt8]) -> Void) {
            self.video = video
            self.audio = audio
        }
    }

    package struct Status: Sendable {
        /// When video last came, or the receiver was made.
        package var lastVideo = ContinuousClock.now
        package var lostPackets = 0
    }

    /// The SDP to post to the server.
    package let offer: String

    private static let videoType: UInt8 = 96
    private static let audioType: UInt8 = 111
    private let socket: RealtimeSocket
    private let ours: SessionDescription.Credentials
    private let isCancelled = Atomic(false)
    private let latest = Mutex(Status())

    /// - Parameter address: This machine's, on the server's network.
    package init(address: IPv4Address, wantsAudio: Bool) throws {
        socket = try RealtimeSocket(address: address)
        ours = SessionDescription.Credentials(fingerprint: try SecureChannel.localFingerprint())
        let common = ["c=IN IP4 0.0.0.0", "a=recvonly", "a=rtcp-mux", "a=setup:active"] + ours.lines
        let video = [
            "a=mid:0", "a=rtpmap:\(Self.videoType) H264/90000", "a=rtcp-fb:\(Self.videoType) nack",
            "a=rtcp-fb:\(Self.videoType) nack pli",
            "a=fmtp:\(Self.videoType) level-asymmetry-allowed=1;packetization-mode=1;profile-level-id=42e01f",
        ]
        let audio = ["a=mid:1", "a=rtpmap:\(Self.audioType) opus/48000/2"]
        var lines = [wantsAudio ? "a=group:BUNDLE 0 1" : "a=group:BUNDLE 0"]
        lines += ["m=video 9 UDP/TLS/RTP/SAVPF \(Self.videoType)"] + common + video
        if wantsAudio { lines += ["m=audio 9 UDP/TLS/RTP/SAVPF \(Self.audioType)"] + common + audio }
        offer = SessionDescription.text(lines)
    }

    package var status: Status { latest.withLock { $0 } }

    /// Receives until the sender says goodbye or falls silent for 30 s, or the task is cancelled.
    ///
    /// - Parameter server: Who answered. Its answer cannot point this machine at another host.
    package func run(answer: String, from server: IPv4Address, handlers: Handlers) async throws {
        let answer = try SessionDescription(answer)
        guard let candidate = answer.candidate, candidate.address == server || server.isLoopback else {
            throw Failure(.refused, "The host's answer offers no connection at \(server).")
        }
        let theirs = answer.credentials
        try await withTaskCancellationHandler {
            try await offload { [self] in
                var link = try PeerLink(socket: socket, ours: ours, theirs: theirs, calling: candidate, now: .now)
                receive(on: &link, handlers: handlers)
                link.close()
            }
        } onCancel: {
            isCancelled.store(true, ordering: .relaxed)
            socket.wake()
        }
    }

    private func receive(on link: inout PeerLink, handlers: Handlers) {
        var assembler = FrameAssembler(now: .now)
        var videoSource: UInt32?
        var lastAudio: UInt16?
        var nextReport = ContinuousClock.now
        while !link.isClosed, !isCancelled.load(ordering: .relaxed) {
            link.tick(now: .now)
            socket.wait(.milliseconds(assembler.isRepairing ? 2 : link.isOpen ? 100 : 20))
            var frames = [VideoFrame]()
            var hasVideo = false
            for _ in 0..<512 {
                guard let (bytes, source) = socket.receive() else { break }
                guard case .media(let packet) = link.accept(bytes, from: source, now: .now) else { continue }
                if packet.payloadType == Self.videoType {
                    videoSource = packet.source
                    hasVideo = true
                    frames += assembler.add(packet, now: .now)
                } else if packet.payloadType == Self.audioType,
                    lastAudio.map({ packet.sequence.steps(after: $0) > 0 }) ?? true
                {
                    lastAudio = packet.sequence
                    handlers.audio(Array(packet.payload))
                }
            }
            // Requests go first, so that repairs travel while the frames are decoded.
            if link.isOpen { report(&assembler, source: videoSource ?? 0, next: &nextReport, on: link) }
            if !frames.isEmpty, !handlers.video(frames) { assembler.awaitKeyframe() }
            if hasVideo { latest.withLock { $0 = Status(lastVideo: .now, lostPackets: assembler.lostPackets) } }
        }
    }

    private func report(
        _ assembler: inout FrameAssembler, source: UInt32, next: inout ContinuousClock.Instant, on link: PeerLink
    ) {
        let now = ContinuousClock.now
        let requests = assembler.requests(source: source, now: now)
        guard !requests.isEmpty || now >= next else { return }
        next = now + .milliseconds(250)
        let report = ControlPacket.receiverReport(
            source: source, highestSequence: assembler.highest ?? 0, lost: assembler.absentPackets)
        link.send([report] + requests, from: 1)
    }
}
