import HearthBase
import MediaModel
import Testing

@testable import Realtime

@Suite struct WebRTCConnectionTests {
    private func picture(_ frame: VideoFrame, at time: ContinuousClock.Instant = .now) -> LivePicture {
        LivePicture(frame, capturedAt: time)
    }

    @Test(.sealedNetwork, .timeLimit(.minutes(1)), arguments: VideoCodec.allCases)
    func pictureAndSoundCrossARealConnection(codec: VideoCodec) async throws {
        let offer = try ViewerOffer(address: .loopback, wantsAudio: true, codecs: [codec])
        let sender = try WebRTCSender(offer: offer.text, address: .loopback, video: .h264)
        let receiver = try offer.receiver(for: sender.answer, from: .loopback)
        let frames = Promise<[VideoFrame]>()
        let sound = Promise<[UInt8]>()
        let handlers = WebRTCReceiver.Handlers(
            video: {
                frames.succeed($0.map(\.video))
                return true
            }, audio: { sound.succeed($0.opus) })
        let body = [UInt8].random(count: 200_000)
        let keyframe = VideoFrame(
            units: codec == .h264 ? [[0x67, 1], [0x68, 2], [0x65] + body] : [[0] + body], codec: codec)
        async let reception: Void = receiver.run(handlers)
        #expect(try await sender.connects())
        #expect(sender.codec == codec)
        sender.send(picture(VideoFrame(units: [[0x41, 1]], codec: codec)))
        sender.send(picture(keyframe))
        sender.forwardOpus([1, 2, 3], sequence: 5, timestamp: 960)
        #expect(try await frames.value == [keyframe])
        #expect(try await sound.value == [1, 2, 3])
        sender.close()
        try await reception
    }

    @Test(.sealedNetwork, .timeLimit(.minutes(1)))
    func aSliceArrivesBeforeItsFrameIsWholeAndIsNotSentTwice() async throws {
        let offer = try ViewerOffer(address: .loopback, wantsAudio: false)
        let sender = try WebRTCSender(offer: offer.text, address: .loopback, video: .h264)
        let receiver = try offer.receiver(for: sender.answer, from: .loopback)
        let beginning = Promise<VideoFrame>()
        let whole = Promise<VideoFrame>()
        let handlers = WebRTCReceiver.Handlers(
            video: { pictures in
                for picture in pictures where !picture.video.isKeyframe { whole.succeed(picture.video) }
                return true
            }, beginning: { beginning.succeed($0) }, audio: { _ in })
        async let reception: Void = receiver.run(handlers)
        #expect(try await sender.connects())
        sender.send(picture(VideoFrame(units: [[0x67, 1], [0x68, 2], [0x65, 0x80]])))
        let slices: [[UInt8]] = [[0x41] + .random(count: 3_000), [0x41, 7]]
        let time = ContinuousClock.now + .milliseconds(16)
        sender.send(picture(VideoFrame(units: [slices[0]]), at: time), isWhole: false)
        #expect(try await beginning.value.units == [slices[0]])
        sender.send(picture(VideoFrame(units: slices), at: time))
        #expect(try await whole.value.units == slices)
        sender.close()
        try await reception
    }

    @Test(.sealedNetwork, .timeLimit(.minutes(1)))
    func aPeerWithAnotherCertificateNeverConnects() async throws {
        let offer = try ViewerOffer(address: .loopback, wantsAudio: false)
        let other = SessionDescription.Credentials(fingerprint: .random(count: 32)).lines[2]
        let lines = offer.text.split(separator: "\r\n").map { $0.hasPrefix("a=fingerprint") ? other : String($0) }
        let sender = try WebRTCSender(offer: lines.joined(separator: "\n"), address: .loopback, video: .h264)
        let receiver = try offer.receiver(for: sender.answer, from: .loopback)
        async let _ = receiver.run(.init(video: { _ in true }, audio: { _ in }))
        #expect(try await !sender.connects())
    }
}
