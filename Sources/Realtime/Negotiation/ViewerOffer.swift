import HearthBase
import HearthNet
import MediaModel

/// An offer to receive picture and sound, for a WHEP server.
package struct ViewerOffer: Sendable {
    /// The SDP to post.
    package let text: String

    private let socket: RealtimeSocket
    private let ours: SessionDescription.Credentials

    /// - Parameter address: This machine's, on the server's network.
    package init(address: IPv4Address, wantsAudio: Bool, codecs: [VideoCodec] = VideoCodec.allCases) throws {
        socket = try RealtimeSocket(address: address)
        ours = SessionDescription.Credentials(fingerprint: try SecureChannel.localFingerprint())
        let common =
            ["c=IN IP4 0.0.0.0", "a=recvonly", "a=rtcp-mux", "a=setup:actpass"] + ours.lines
            + ["a=candidate:1 1 udp 2130706431 \(address) \(socket.local.port) typ host", "a=end-of-candidates"]
        let types = codecs.indices.map { 96 + $0 }
        var lines = [wantsAudio ? "a=group:BUNDLE 0 1" : "a=group:BUNDLE 0"]
        lines += ["m=video 9 UDP/TLS/RTP/SAVPF " + types.map(String.init).joined(separator: " ")] + common
        lines += ["a=mid:0", "a=extmap:3 \(MediaSection.transportSequence)"]
        for (type, codec) in zip(types, codecs) {
            lines.append("a=rtpmap:\(type) \(codec.rtpName)")
            lines += ["nack", "nack pli", "transport-cc"].map { "a=rtcp-fb:\(type) \($0)" }
            if codec == .h264 {
                lines.append("a=fmtp:\(type) level-asymmetry-allowed=1;packetization-mode=1;profile-level-id=42e01f")
            }
        }
        if wantsAudio {
            lines += ["m=audio 9 UDP/TLS/RTP/SAVPF 111"] + common + ["a=mid:1", "a=rtpmap:111 opus/48000/2"]
        }
        text = SessionDescription.text(lines)
    }

    /// - Parameter server: Who answered. Its answer cannot point this machine at another host.
    package func receiver(for answer: String, from server: IPv4Address) throws -> WebRTCReceiver {
        let answer = try SessionDescription(answer)
        let candidates = answer.candidates
        guard
            let candidate = candidates.first(where: { $0.address == server })
                ?? (server.isLoopback ? candidates.first : nil)
        else { throw Failure(.refused, "The host's answer offers no connection at \(server).") }
        let sections = answer.sections.filter { !$0.isRejected }
        guard let section = sections.first(where: { $0.kind == "video" }), let video = Self.video(in: section) else {
            throw Failure(.unsupported, "The host sends no picture in H.264 or VP8.")
        }
        let audio = sections.lazy.compactMap { section in
            section.opusType.map { AgreedTrack(payloadType: $0, codec: nil, in: section) }
        }
        let ice = ICEAgent(ours: ours, theirs: try answer.credentials(of: section), calling: candidate)
        let link = try PeerLink(socket: socket, ice: ice, beginsDTLS: answer.isPassive(in: section), now: .now)
        return WebRTCReceiver(socket: socket, link: link, video: video, audio: audio.first)
    }

    /// The first that the answer lists is the one that is sent.
    private static func video(in section: MediaSection) -> AgreedTrack? {
        for type in section.formats.compactMap({ UInt8($0) }) {
            guard let codec = VideoCodec.allCases.first(where: { section.payloadTypes(of: $0).contains(type) }) else {
                continue
            }
            return AgreedTrack(payloadType: type, codec: codec, in: section)
        }
        return nil
    }
}
