import MediaModel
import Testing

@testable import SoundEngine

struct SpeakerLoopTests {
    @Test func aLeaderThatKeepsChangingTheFormatCannotPileUpDecoders() throws {
        let formats = try [16, 24].map { try #require(SoundFormat(.pcm, rate: 48_000, channels: 2, bits: $0)) }
        let loop = SpeakerLoop(device: .usual, rate: 48_000) { _ in }
        func send(in format: SoundFormat) {
            loop.obey(.stream(.start(format, header: [])))
            loop.obey(.stream(.sound([TimedPacket(time: 1 << 50, bytes: [0])])))
        }
        send(in: formats[0])
        let onePacket = loop.playout.waitingBytes
        for _ in 1..<100 { send(in: formats[0]) }
        #expect(loop.playout.waitingBytes == 100 * onePacket)
        for turn in 1...100 { send(in: formats[turn % 2]) }
        #expect((onePacket...8 * onePacket).contains(loop.playout.waitingBytes))
    }
}
