import HearthBase
import MediaModel
import Testing

@testable import Realtime

@Suite struct WebRTCConnectionTests {
    @Test(.sealedNetwork, .timeLimit(.minutes(1)))
    func pictureAndSoundCrossARealConnection() async throws {
        let receiver = try WebRTCReceiver(address: .loopback, wantsAudio: true)
        let sender = try WebRTCSender(offer: receiver.offer, address: .loopback, video: true)
        let picture = Promise<[VideoFrame]>()
        let sound = Promise<[UInt8]>()
        let handlers = WebRTCReceiver.Handlers(
            video: {
                picture.succeed($0)
                return true
            }, audio: { sound.succeed($0) })
        let keyframe = VideoFrame(units: [[0x67, 1], [0x68, 2], [0x65] + .random(count: 200_000)])
        async let reception: Void = receiver.run(answer: sender.answer, from: .loopback, handlers: handlers)
        #expect(await sender.events.contains(.connected))
        sender.send(VideoFrame(units: [[0x41, 1]]), capturedAt: .now)
        sender.send(keyframe, capturedAt: .now)
        sender.forwardOpus([1, 2, 3], sequence: 5, timestamp: 960)
        #expect(try await picture.value == [keyframe])
        #expect(try await sound.value == [1, 2, 3])
        sender.close()
        try await reception
    }

    @Test(.sealedNetwork, .timeLimit(.minutes(1)))
    func aPeerWithAnotherCertificateNeverConnects() async throws {
        let receiver = try WebRTCReceiver(address: .loopback, wantsAudio: false)
        let other = SessionDescription.Credentials(fingerprint: .random(count: 32)).lines[2]
        let lines = receiver.offer.split(separator: "\r\n").map { $0.hasPrefix("a=fingerprint") ? other : String($0) }
        let sender = try WebRTCSender(offer: lines.joined(separator: "\n"), address: .loopback, video: true)
        async let _ = receiver.run(
            answer: sender.answer, from: .loopback, handlers: .init(video: { _ in true }, audio: { _ in }))
        #expect(await !sender.events.contains(.connected))
    }
}
