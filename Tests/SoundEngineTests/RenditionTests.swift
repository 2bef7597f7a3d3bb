import COpus
import Glibc
import HearthBase
import MediaModel
import TestSupport
import Testing

@testable import SoundEngine

struct RenditionTests {
    private func format(_ codec: SoundFormat.Codec, rate: Int = 48_000, channels: Int = 2, bits: Int = 16) throws
        -> SoundFormat
    {
        try #require(SoundFormat(codec, rate: rate, channels: channels, bits: bits))
    }

    /// Half a second of silence with one smooth click, a quarter of a second in.
    private func click(rate: Int) -> [Float] {
        (0..<rate / 2).flatMap { frame in
            let level = Float(0.5 * exp(-pow((Double(frame) / Double(rate) - 0.25) * 4000, 2)))
            return [level, level]
        }
    }

    /// When the loudest sample of 48 kHz is heard.
    private func peakTime(of packets: [(time: Microseconds, samples: [Float])]) -> Microseconds? {
        packets.flatMap { time, samples in samples.enumerated().map { (time + $0 / 2 * 1_000_000 / 48_000, $1) } }
            .max { $0.1 < $1.1 }?.0
    }

    @Test(arguments: [(SoundFormat.Codec.flac, 16), (.flac, 24), (.pcm, 16), (.pcm, 24), (.pcm, 32)])
    func aLosslessFormatGivesEverySampleBack(codec: SoundFormat.Codec, bits: Int) throws {
        var random = SeededGenerator(seed: 1)
        let scale = 1 << (min(bits, 24) - 1)
        let samples =
            [-1] + (1..<20_000).map { _ in Float(Int.random(in: -scale..<scale, using: &random)) / Float(scale) }
        let rendition = try Rendition(format(codec, bits: bits), side: .both)
        let packets =
            try rendition.add(Array(samples[..<3000]), rate: 48_000, at: 500)
            + rendition.add(Array(samples[3000...]), rate: 48_000, at: 31_750)
        #expect(packets.map(\.time) == [500, 40_500, 80_500, 120_500, 160_500])
        let decoder = try PacketDecoder(rendition.format, header: rendition.header)
        #expect(packets.flatMap { decoder.decode($0.bytes) } == Array(samples[..<19_200]))
    }

    @Test(arguments: [8000, 11_025, 88_201, 192_000, 384_000]) func flacIsMadeAtAnyRateThatARoomMayAskFor(rate: Int)
        throws
    {
        let rendition = try Rendition(format(.flac, rate: rate), side: .both)
        let decoder = try PacketDecoder(rendition.format, header: rendition.header)
        let packets = try rendition.add(click(rate: rate), rate: rate, at: 0)
        #expect(packets.contains { decoder.decode($0.bytes).contains { $0 > 0.4 } })
    }

    @Test func aDamagedPacketIsSilentAndTheNextIsWhole() throws {
        let rendition = try Rendition(format(.flac), side: .both)
        let packets = try rendition.add(click(rate: 48_000), rate: 48_000, at: 0)
        let decoder = try PacketDecoder(rendition.format, header: rendition.header)
        let whole = decoder.decode(packets[6].bytes)
        #expect(whole.contains { $0 > 0.4 })
        #expect(decoder.decode(packets[6].bytes.dropLast(3) + [0, 1, 2]) == [])
        #expect(decoder.decode(Array([_](repeating: packets[0].bytes, count: 500).joined())) == [])
        #expect(decoder.decode(packets[6].bytes) == whole)
        #expect(throws: Failure.self) { try PacketDecoder(rendition.format, header: Array("fLaC?".utf8)) }
    }

    @Test func tracksOfOtherRatesKeepTheirTimes() throws {
        let rendition = try Rendition(format(.pcm, bits: 24), side: .both)
        let packets = try [44_100, 48_000, 96_000, 22_050, 48_000].enumerated().flatMap { number, rate in
            try rendition.add(click(rate: rate), rate: rate, at: Double(number) * 500_000)
        }
        #expect(zip(packets, packets.dropFirst()).allSatisfy { abs($1.time - $0.time - 40_000) <= 21 })
        for track in 0..<5 {
            let own = packets.filter { $0.time / 500_000 == track }.map { ($0.time, [Float](pcm: $0.bytes, bits: 24)) }
            #expect(abs(try #require(peakTime(of: own)) - track * 500_000 - 250_000) <= 21)
        }
    }

    @Test func opusIsStampedSoThatItsDecoderIsOnTime() throws {
        let packets = try Rendition(format(.opus), side: .both).add(click(rate: 48_000), rate: 48_000, at: 1e6)
        let decoder = try #require(opus_decoder_create(48_000, 2, nil))
        defer { opus_decoder_destroy(decoder) }
        let decoded = packets.map { packet in
            var samples = [Float](repeating: 0, count: 1920)
            #expect(opus_decode_float(decoder, packet.bytes, Int32(packet.bytes.count), &samples, 960, 0) == 960)
            return (packet.time, samples)
        }
        #expect(abs(try #require(peakTime(of: decoded)) - 1_250_000) <= 42)
    }

    @Test(
        arguments: [(Side.left, 2, [0.5, 0.5]), (.right, 2, [-0.25, -0.25]), (.both, 1, [0.125, 0.125])]
            as [(Side, Int, [Float])])
    func aRoomGetsItsSide(side: Side, channels: Int, first: [Float]) throws {
        let stereo = Array([_](repeating: [0.5, -0.25] as [Float], count: 1920).joined())
        let packets = try Rendition(format(.pcm, channels: channels), side: side).add(stereo, rate: 48_000, at: 0)
        #expect(packets.map { Array([Float](pcm: $0.bytes, bits: 16).prefix(2)) } == [first])
    }
}
