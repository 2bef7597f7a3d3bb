import TestSupport
import Testing

@testable import MediaEngine

@Suite struct OpusDecoderTests {
    @Test func damagedPacketsStillGiveSound() throws {
        var decoder = try OpusDecoder()
        for damaged in mutations(of: [0xF4] + Array(0..<60), count: 300) {
            let samples = decoder.decode(damaged)
            #expect(samples.count == decoder.packetLength * 2)
        }
    }
}
