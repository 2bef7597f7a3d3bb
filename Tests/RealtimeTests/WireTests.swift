import HearthNet
import TestSupport
import Testing

@testable import MediaEngine

@Suite struct WebRTCWireTests {
    /// The sample request of RFC 5769, section 2.1.
    static let check = [UInt8](
        hex: """
            00010058 2112a442 b7e7a701 bc34d686 fa87dfae 80220010 5354554e 20746573 7420636c 69656e74 00240004 6e0001ff
            80290008 932ff9b1 51263b36 00060009 6576746a 3a683676 59202020 00080014 9aeaa70c bfd8cb56 781ef2b5 b2d3f249
            c1b571a2 80280004 e57a3bcf
            """)
    static let password = "VOkJxbRl1RmTxUk/WvJxBt"

    static let offer = [
        "v=0", "a=group:BUNDLE v a", "a=fingerprint:sha-256 " + repeatElement("AB", count: 32).joined(separator: ":"),
        "m=video 9 UDP/TLS/RTP/SAVPF 96 104 106 116", "a=mid:v", "a=ice-ufrag:user", "a=ice-pwd:secret", "a=recvonly",
        "a=extmap:5 \(SessionDescription.playoutDelay)", "a=rtpmap:96 VP8/90000",
        "a=rtpmap:104 H264/90000", "a=fmtp:104 packetization-mode=0;profile-level-id=42e01f",
        "a=rtpmap:106 H264/90000", "a=fmtp:106 packetization-mode=1;profile-level-id=42e01f",
        "a=rtpmap:116 H264/90000", "a=fmtp:116 packetization-mode=1;profile-level-id=4d001f",
        "m=audio 9 UDP/TLS/RTP/SAVPF 0 109", "a=mid:a", "a=rtpmap:109 OPUS/48000/2",
        "m=application 9 UDP/DTLS/SCTP webrtc-datachannel", "a=mid:d",
    ].joined(separator: "\r\n")

    static func answer(_ offer: String, audio: Bool = true, profile: String = "42e0") throws -> SessionAnswer {
        try SessionAnswer(
            to: SessionDescription(offer), credentials: .init(fingerprint: .random(count: 32)),
            candidate: Endpoint(.loopback, port: 4000), sendsVideo: true, sendsAudio: audio, profile: profile)
    }

    @Test func aCheckIsAcceptedOnlyWithItsPassword() throws {
        let message = try #require(STUNMessage.parse(Self.check, signedWith: Self.password))
        #expect(message.attributes[STUNMessage.Attribute.username] == Array("evtj:h6vY".utf8))
        #expect(STUNMessage.parse(Self.check, signedWith: "wrong") == nil)
        #expect(STUNMessage.parse(message.bytes(signedWith: "other"), signedWith: "other") == message)
        let response = message.response(to: Endpoint(IPv4Address(bits: 0xC000_0201), port: 32853))
        #expect(response.attributes[STUNMessage.Attribute.mappedAddress] == [UInt8](hex: "0001a147 e112a643"))
        for bytes in mutations(of: Self.check) {
            #expect([nil, message].contains(STUNMessage.parse(bytes, signedWith: Self.password)))
        }
    }

    static let controlPackets: [(ControlPacket, String)] = [
        (.keyframeRequest(source: 7), "81ce0002 00000001 00000007"),
        (.missing(source: 7, sequences: [65535, 0, 15, 16]), "81cd0004 00000001 00000007 ffff8001 00100000"),
        (
            .receiverReport(source: 7, highestSequence: 9, lost: -2),
            "81c90007 00000001 00000007 00fffffe 00000009 00000000 00000000 00000000"
        ),
        (
            .senderReport(source: 7, clock: 1 << 32 | 2, timestamp: 3, packets: 4, bytes: 5),
            "80c80006 00000007 00000001 00000002 00000003 00000004 00000005"
        ),
        (.receiverClock(reporter: 1, clock: 0x1234_5678), "80cf0004 00000001 04000002 00001234 56780000"),
        (.receiverClockEcho(reporter: 2, clock: 0x1234_5678), "80cf0005 00000001 05000003 00000002 12345678 00000000"),
    ]

    @Test(arguments: controlPackets)
    func controlPacketsHaveTheStandardBytes(packet: ControlPacket, hex: String) {
        #expect(ControlPacket.bytes(of: [packet], from: 1) == [UInt8](hex: hex))
        #expect(ControlPacket.parse([UInt8](hex: hex + hex)) == [packet, packet])
        for bytes in mutations(of: [UInt8](hex: hex), count: 300) {
            #expect(ControlPacket.parse(bytes).count <= bytes.count / 8)
        }
    }

    @Test func aMediaPacketCarriesThePlayoutDelay() throws {
        var packet = MediaPacket(payloadType: 96, sequence: 1, timestamp: 2, source: 3, marker: true, payload: [9])
        let plain = packet
        packet.extensions = MediaPacket.playoutDelay(id: 5, milliseconds: 10...400)
        #expect(packet.bytes == [UInt8](hex: "90e00001 00000002 00000003 bede0001 52001028 09"))
        #expect(try MediaPacket.parse(packet.bytes) == plain)
        for bytes in mutations(of: packet.bytes) {
            #expect((try? MediaPacket.parse(bytes))?.payload.count ?? 0 <= bytes.count)
        }
    }

    @Test(arguments: [1, 1_180, 1_181, 2_357, 2_358, 50_000])
    func framesSurviveFragmentation(size: Int) {
        let frame = VideoFrame(units: [[0x67, 1], [0x65] + (1..<size).map { UInt8($0 % 250 + 1) }])
        let payloads = H264Payload.split(frame)
        var units: [[UInt8]] = []
        for payload in payloads { H264Payload.join(payload, to: &units) }
        #expect(units == frame.units)
        #expect(payloads.allSatisfy { $0.count <= H264Payload.maximumSize })
        #expect(VideoFrame(byteStream: [0, 0, 1, 9, 0x10] + frame.byteStream) == frame)
    }

    @Test func damagedVideoNeverGrows() {
        for bytes in mutations(of: [UInt8](hex: "18 0002 6701 0002 6802 00000001 6501 000001 4102")) {
            var units: [[UInt8]] = []
            H264Payload.join(bytes[...], to: &units)
            #expect(max(VideoFrame(units: units).byteCount, VideoFrame(byteStream: bytes).byteCount) <= bytes.count)
        }
    }

    @Test(arguments: [("42e0", 106), ("4d", 116), ("64", 106)] as [(String, UInt8)])
    func theAnswerPicksH264AndOpus(profile: String, payloadType: UInt8) throws {
        let answer = try Self.answer(Self.offer, profile: profile)
        #expect(answer.video?.payloadType == payloadType)
        #expect(answer.video?.playoutDelayID == 5)
        #expect(answer.audio?.payloadType == 109)
        let lines = answer.text.split(separator: "\r\n")
        #expect(lines.contains("a=group:BUNDLE v a"))
        #expect(lines.contains("m=application 0 UDP/DTLS/SCTP webrtc-datachannel"))
        #expect(try SessionDescription(answer.text).candidate == Endpoint(.loopback, port: 4000))
    }

    @Test func soundThatIsOffIsAnsweredAsInactive() throws {
        let answer = try Self.answer(Self.offer, audio: false)
        #expect(answer.audio == nil)
        #expect(try SessionDescription(answer.text).sections[1].values("inactive").count == 1)
    }

    @Test(arguments: [
        ("H264", "VP9", Failure.Kind.unsupported), ("a=recvonly", "a=sendonly", .unsupported),
        ("AB:AB:AB", "AB", .invalid), ("a=ice-pwd", "a=x", .invalid),
    ])
    func unusableOffersAreRefused(part: String, replacement: String, kind: Failure.Kind) {
        let offer = Self.offer.split(separator: part).joined(separator: replacement)
        #expect(#expect(throws: Failure.self) { try Self.answer(offer) }?.kind == kind)
    }

    @Test func aDamagedOfferGetsAValidAnswerOrNone() throws {
        for bytes in mutations(of: Array(Self.offer.utf8), count: 300) {
            guard let answer = try? Self.answer(String(decoding: bytes, as: UTF8.self)) else { continue }
            #expect(try SessionDescription(answer.text).candidate?.port == 4000)
        }
    }
}
