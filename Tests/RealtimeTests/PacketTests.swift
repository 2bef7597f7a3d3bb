import HearthBase
import MediaModel
import TestSupport
import Testing

@testable import Realtime

@Suite struct PacketTests {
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
}
