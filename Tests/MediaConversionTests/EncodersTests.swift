import HearthBase
import MediaModel
import Synchronization
import TestSupport
import Testing

@testable import MediaConversion

struct EncodersTests {
    @Test(arguments: [("h264_vaapi", "h264_vaapi"), ("h264_v4l2m2m", "h264_v4l2m2m"), ("none", "libx264")])
    func hardwareIsUsedWhereItsTrialPasses(working: String, expected: String) async throws {
        let encoders = Encoders(
            candidates: { H264Encoder.hardware { _ in true } }, trial: { command, _, _ in command.contains(working) })
        let best = try await encoders.best()
        #expect(best.name == expected)
        encoders.giveUp(best)
        #expect(try await encoders.best() == .software)
    }

    @Test(arguments: [("1920:1080", nil), ("1280:720", 720), ("none", 480)] as [(String, Int?)])
    func theLargestPictureThatKeepsUpIsFoundOnce(fastEnough: String, expected: Int?) async throws {
        let trials = Mutex(0)
        let encoders = Encoders(
            candidates: { [] },
            trial: { command, _, _ in
                trials.withLock { $0 += 1 }
                return command.contains { $0.contains("scale=\(fastEnough)") }
            })
        let folder = try TemporaryFolder()
        let input = MediaInput.file(try OpenFile(path: folder.write("film", [0])))
        func conversion(tallest: Int?) -> Conversion {
            var conversion = Conversion(.hls, mimeType: MIMEType.hls)
            conversion.video = MediaStream(.video, codec: "hevc")
            conversion.video?.width = 3840
            conversion.video?.height = 2160
            conversion.size = PictureSize((tallest ?? 1080) * 16 / 9, tallest ?? 1080)
            return conversion
        }
        #expect(try await encoders.tallestPicture(from: input, conversion: conversion) == expected)
        let before = trials.withLock { $0 }
        #expect(try await encoders.tallestPicture(from: input, conversion: conversion) == expected)
        #expect(trials.withLock { $0 } == before)
    }
}
