import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Sends video and Opus that are already encoded to one WebRTC receiver, such as a browser.
///
/// Packets are encrypted and sent on the caller's thread, with no queue between. Until the peer has connected they
/// are dropped. A thread of the sender's own answers the peer and paces large frames, until either side closes.
package final class WebRTCSender: WebRTCSession {
    package typealias Instant = ContinuousClock.Instant

    package enum Profile: String, Sendable {
        case constrainedBaseline = "42e0"
        case main = "4d"
    }

    /// For one reader: each time that the peer needs a keyframe. It ends with the connection.
    package let keyframeRequests: AsyncStream<Void>

    private let agreed: SessionAnswer
    private let socket: RealtimeSocket
    private let outflow: Mutex<Outflow>
    private let requests: AsyncStream<Void>.Continuation
    private let readiness = Promise<Bool>()
    private let ending = Promise<Void>()

    /// Answers an offer, and waits for its maker on a new UDP port of `address`.
    ///
    /// - Parameter video: The codec to send if the peer takes it, or nil for sound alone.
    package init(
        offer: String, address: IPv4Address, video: VideoCodec?, audio: Bool = true,
        profile: Profile = .constrainedBaseline
    ) throws {
        let codecs = video.map { best in [best] + VideoCodec.allCases.filter { $0 != best } } ?? []
        let terms = SessionAnswer.Terms(
            direction: .sending, codecs: codecs, wantsAudio: audio, profile: profile.rawValue)
        let link: PeerLink
        (link, socket, agreed) = try PeerLink.answering(offer, at: address, terms: terms)
        outflow = Mutex(Outflow(link: link, agreed: agreed, now: .now))
        (keyframeRequests, requests) = AsyncStream<Void>.makeStream(bufferingPolicy: .bufferingOldest(1))
        startThread(named: "webrtc") { self.serve() }
    }

    package var answer: String { agreed.text }
    package var codec: VideoCodec? { agreed.video?.codec }
    package var iceTag: String { outflow.withLock { $0.link.ice.ours.user } }
    package var isClosed: Bool { outflow.withLock { $0.link.isClosed } }
    /// What the link is thought to carry, in bits a second.
    package var linkRate: Int? { outflow.withLock { $0.outbox.estimate.bitsPerSecond } }

    /// Waits until the peer can be sent to. False if the connection ends first.
    package func connects() async throws -> Bool { try await readiness.value }

    @Sendable package func untilClosed() async throws { try await ending.value }

    package func update(withICE fragment: String) throws -> String? {
        try outflow.withLock { try $0.link.update(withICE: fragment, of: agreed) }
    }

    package func close() {
        outflow.withLock { $0.close() }
        socket.wake()
    }

    /// Sends an Opus packet under the caller's numbering, so that a gap upstream is concealed by the receiver.
    ///
    /// - Parameter timestamp: Counts 48,000 a second.
    package func forwardOpus(_ payload: [UInt8], sequence: UInt16, timestamp: UInt32, capturedAt time: Instant = .now) {
        outflow.withLock { $0.send(opus: payload, sequence: sequence, timestamp: timestamp, capturedAt: time) }
    }

    /// - Parameters:
    ///   - isWhole: False for the beginning of a frame. What has been sent of it is not sent again.
    ///   - waitsForSound: Lets a browser hold the picture back to match its sound. Otherwise it shows it at once.
    package func send(_ picture: LivePicture, isWhole: Bool = true, waitsForSound: Bool = false) {
        let (wantsKeyframe, isWaiting) = outflow.withLock {
            ($0.send(picture, isWhole: isWhole, waitsForSound: waitsForSound), $0.outbox.isWaiting)
        }
        if isWaiting { socket.wake() }
        if wantsKeyframe { requests.yield() }
    }

    private func serve() {
        var pause: Duration? = .zero
        while let timeout = pause {
            socket.wait(timeout)
            let (isReady, wantsKeyframe) = outflow.withLock { outflow in
                var wantsKeyframe = false
                // It reads only so many, since senders wait for the lock.
                for _ in 0..<32 {
                    guard let (bytes, source) = socket.receive() else { break }
                    if outflow.accept(bytes, from: source, now: .now) { wantsKeyframe = true }
                }
                pause = outflow.tick(now: .now)
                return (outflow.isReady, wantsKeyframe && outflow.isReady)
            }
            if isReady { readiness.succeed(true) }
            if wantsKeyframe { requests.yield() }
        }
        readiness.succeed(false)
        requests.finish()
        ending.succeed(())
    }
}
