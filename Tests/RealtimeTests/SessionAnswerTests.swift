import HearthBase
import HearthNet
import MediaModel
import TestSupport
import Testing

@testable import Realtime

@Suite struct SessionAnswerTests {
    static let offer = [
        "v=0", "a=group:BUNDLE v a", "a=fingerprint:sha-256 " + repeatElement("AB", count: 32).joined(separator: ":"),
        "m=video 9 UDP/TLS/RTP/SAVPF 96 104 106 116", "a=mid:v", "a=ice-ufrag:user", "a=ice-pwd:secret", "a=recvonly",
        "a=extmap:5 \(MediaSection.playoutDelay)", "a=rtpmap:96 VP8/90000",
        "a=rtpmap:104 H264/90000", "a=fmtp:104 packetization-mode=0;profile-level-id=42e01f",
        "a=rtpmap:106 H264/90000", "a=fmtp:106 packetization-mode=1;profile-level-id=42e01f",
        "a=rtpmap:116 H264/90000", "a=fmtp:116 packetization-mode=1;profile-level-id=4d001f",
        "m=audio 9 UDP/TLS/RTP/SAVPF 0 109", "a=mid:a", "a=rtpmap:109 OPUS/48000/2",
        "m=application 9 UDP/DTLS/SCTP webrtc-datachannel", "a=mid:d",
    ].joined(separator: "\r\n")

    static let sendersOffer = offer.replacing("a=recvonly", with: "a=sendonly")

    static func answer(
        _ offer: String, _ direction: SessionAnswer.Direction = .sending, codecs: [VideoCodec] = [.h264, .vp8],
        audio: Bool = true, profile: String = "42e0"
    ) throws -> SessionAnswer {
        try SessionAnswer(
            to: SessionDescription(offer), credentials: .init(fingerprint: .random(count: 32)),
            candidate: Endpoint(.loopback, port: 4000),
            terms: .init(direction: direction, codecs: codecs, wantsAudio: audio, profile: profile))
    }

    @Test func vp8IsChosenOnlyIfItIsTheSourcesOrAllThatIsOffered() throws {
        #expect(try Self.answer(Self.offer, codecs: [.vp8, .h264]).video?.payloadType == 96)
        let answer = try Self.answer(Self.offer.replacing("H264", with: "AV1"))
        #expect(answer.video?.codec == .vp8)
        #expect(answer.text.contains("a=rtpmap:96 VP8/90000"))
        #expect(!answer.text.contains("a=fmtp:96"))
    }

    @Test func aSenderIsAnsweredWithWhatItOfferedOfFeedback() throws {
        let extras = [
            "a=rtcp-fb:* transport-cc", "a=rtcp-fb:106 goog-remb",
            "a=extmap:3/sendonly \(MediaSection.transportSequence)",
        ]
        let offer = Self.sendersOffer.replacing("a=mid:v", with: (["a=mid:v"] + extras).joined(separator: "\r\n"))
            .replacing("a=fmtp:106 ", with: "a=fmtp:106 level-asymmetry-allowed=1;")
        let lines = try Self.answer(offer, .receiving).text.split(separator: "\r\n")
        #expect(lines.count { $0 == "a=recvonly" } == 2)
        #expect(lines.contains("a=rtcp-fb:106 transport-cc") && lines.contains("a=rtcp-fb:106 goog-remb"))
        #expect(lines.contains("a=extmap:3 \(MediaSection.transportSequence)"))
        #expect(lines.contains { $0.hasSuffix("profile-level-id=42e034") })
        #expect(try !Self.answer(Self.sendersOffer, .receiving).text.contains("a=rtcp-fb"))
    }

    @Test func aSenderOfNoPictureOrOfTwoIsRefused() {
        let second = "\r\nm=video 9 UDP/TLS/RTP/SAVPF 96\r\na=mid:w\r\na=rtpmap:96 VP8/90000"
        for offer in [Self.offer, Self.sendersOffer + second] {
            #expect(#expect(throws: Failure.self) { try Self.answer(offer, .receiving) }?.kind == .unsupported)
        }
    }

    @Test func withoutABundleOnlyThePictureIsAgreed() throws {
        let answer = try Self.answer(Self.offer.replacing("a=group:BUNDLE v a", with: "a=x"))
        #expect(answer.video != nil && answer.audio == nil)
        #expect(!answer.text.contains("BUNDLE") && answer.text.contains("m=audio 0 "))
    }

    @Test(arguments: [("actpass", "passive"), ("active", "passive"), ("passive", "active")])
    func theAnswerTakesTheOtherRoleInDTLS(offered: String, answered: String) throws {
        let answer = try Self.answer(Self.offer.replacing("a=mid:v", with: "a=mid:v\r\na=setup:\(offered)"))
        #expect(answer.text.contains("a=setup:\(answered)\r\n"))
        #expect(answer.beginsDTLS == (answered == "active"))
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
        #expect(try SessionDescription(answer.text).candidates.first == Endpoint(.loopback, port: 4000))
    }

    @Test func soundThatIsOffIsAnsweredAsInactive() throws {
        let answer = try Self.answer(Self.offer, audio: false)
        #expect(answer.audio == nil)
        #expect(try SessionDescription(answer.text).sections[1].values("inactive").count == 1)
    }

    @Test(arguments: [
        ("/90000", "/8000", Failure.Kind.unsupported), ("a=recvonly", "a=sendonly", .unsupported),
        ("AB:AB:AB", "AB", .invalid), ("a=ice-pwd", "a=x", .invalid),
    ])
    func unusableOffersAreRefused(part: String, replacement: String, kind: Failure.Kind) {
        let offer = Self.offer.split(separator: part).joined(separator: replacement)
        #expect(#expect(throws: Failure.self) { try Self.answer(offer) }?.kind == kind)
    }

    @Test func aDamagedOfferGetsAValidAnswerOrNone() throws {
        for bytes in mutations(of: Array(Self.offer.utf8), count: 300) {
            guard let answer = try? Self.answer(String(decoding: bytes, as: UTF8.self)) else { continue }
            #expect(try SessionDescription(answer.text).candidates.first?.port == 4000)
        }
    }
}
