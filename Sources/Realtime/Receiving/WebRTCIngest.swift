import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// A picture and its sound that a WHIP client sends, as a source. It can be run once, and ends with the connection.
package final class WebRTCIngest: WebRTCSession, LiveSource {
    /// A sender reports at least every few seconds, even while its screen is still.
    private static let longestSilence = Duration.seconds(10)
    /// One that has sent no frame for a while is asked for one, and then given up.
    private static let longestPause = (unasked: Duration.seconds(5), inAll: Duration.seconds(30))

    /// So frames are not kept for a new viewer, who would see the screen as it was before the sharer's approval.
    package let makesKeyframes = true

    private let agreed: SessionAnswer
    private let receiver: WebRTCReceiver

    /// Answers an offer, and takes a new UDP port of `address` for its maker.
    package init(offer: String, address: IPv4Address) throws {
        let terms = SessionAnswer.Terms(direction: .receiving, codecs: VideoCodec.allCases)
        var (link, socket, agreed) = try PeerLink.answering(offer, at: address, terms: terms)
        guard let video = agreed.video else { throw Failure(.unsupported, "The sender offers no picture.") }
        link.patience = Self.longestSilence
        self.agreed = agreed
        receiver = WebRTCReceiver(socket: socket, link: link, video: video, audio: agreed.audio)
    }

    package var answer: String { agreed.text }
    package var codec: VideoCodec { agreed.video?.codec ?? .h264 }
    package var hasSound: Bool { agreed.audio != nil }
    package var iceTag: String { receiver.state.withLock { $0.link.ice.ours.user } }
    package var isClosed: Bool { receiver.state.withLock { $0.link.isClosed } }

    package func update(withICE fragment: String) throws -> String? {
        try receiver.state.withLock { try $0.link.update(withICE: fragment, of: agreed) }
    }

    package func close() { receiver.close() }
    package func requestKeyframe() { receiver.requestKeyframe() }
    package func limitRate(to bitsPerSecond: Int) { receiver.limitRate(to: bitsPerSecond) }

    package func run(into output: any LiveOutput) async throws {
        let handlers = WebRTCReceiver.Handlers(
            video: { pictures in
                for picture in pictures { output.send(picture, to: .full) }
                return true
            }, audio: { output.send($0) })
        try await race({ try await self.receiver.run(handlers) }, untilFramesStop)
    }

    @Sendable private func untilFramesStop() async {
        while await nap(for: .seconds(1)) {
            let pause = .now - receiver.status.lastFrame
            if pause > Self.longestPause.inAll { return }
            if pause > Self.longestPause.unasked { requestKeyframe() }
        }
    }
}
