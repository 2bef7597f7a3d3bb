import HearthBase
import TestSupport
import Testing

@testable import Realtime

@Suite struct PacketTests {
    static let controlPackets: [(ControlPacket, String)] = [
        (.keyframeRequest(source: 7), "81ce0002 00000001 00000007"),
        (.missing(source: 7, sequences: [65535, 0, 15, 16]), "81cd0004 00000001 00000007 ffff8001 00100000"),
        (
            .receiverReports([
                ReceptionReport(
                    source: 7, lostShare: 64, lost: -2, highestSequence: 0x1_0009, jitter: 3, senderClock: 4,
                    sinceSenderClock: 5)
            ]),
            "81c90007 00000001 00000007 40fffffe 00010009 00000003 00000004 00000005"
        ),
        (
            .senderReport(source: 7, clock: 1 << 32 | 2, timestamp: 3, packets: 4, bytes: 5),
            "80c80006 00000007 00000001 00000002 00000003 00000004 00000005"
        ),
        (
            .arrivals(source: 7, ArrivalReport(firstSequence: 9, arrivals: [513, nil, 510, 800], serial: 1)),
            "8fcd0006 00000001 00000007 00090004 00000201 d28001ff fd012200"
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

    @Test(arguments: [
        (ControlPacket.name, "81ca0005 00000001 010a6865 61727468 63617374 00000000"), (.goodbye, "81cb0001 00000001"),
        (.rateLimit(source: 7, bitsPerSecond: 1_500_000), "8fce0005 00000001 00000000 52454d42 010edc6c 00000007"),
    ])
    func thoseThatAreOnlyWrittenHaveThemToo(packet: ControlPacket, hex: String) {
        #expect(ControlPacket.bytes(of: [packet], from: 1) == [UInt8](hex: hex))
    }

    /// A run of three that came, and then a vector of one bit each, in a packet that is padded.
    @Test func arrivalsAreReadInEveryKindOfChunk() {
        let bytes = [UInt8](hex: "afcd0007 00000001 00000007 00000006 00000100 20039800 01020304 05000003")
        let report = ArrivalReport(firstSequence: 0, arrivals: [257, 259, 262, nil, 266, 271], serial: 0)
        #expect(ControlPacket.parse(bytes) == [.arrivals(source: 7, report)])
    }

    @Test func aMediaPacketCarriesThePlayoutDelay() throws {
        var packet = MediaPacket(payloadType: 96, sequence: 1, timestamp: 2, source: 3, marker: true, payload: [9])
        packet.extensions = MediaPacket.playoutDelay(id: 5, milliseconds: 10...400)
        #expect(packet.bytes == [UInt8](hex: "90e00001 00000002 00000003 bede0001 52001028 09"))
        #expect(try MediaPacket.parse(packet.bytes) == packet)
        for bytes in mutations(of: packet.bytes) {
            #expect((try? MediaPacket.parse(bytes))?.payload.count ?? 0 <= bytes.count)
        }
    }

    @Test func paddingContributorsAndOtherExtensionsAreSkipped() throws {
        let packet = try MediaPacket.parse(
            [UInt8](hex: "b1600001 00000002 00000003 0000000a bede0002 10ff0031 01020000 09 000003"))
        #expect(packet.payload == [9])
        #expect(packet.transportSequence(id: 3) == 0x0102)
        #expect(packet.transportSequence(id: 4) == nil)
        for wrongPadding in ["0900", "0903"] {
            #expect(throws: ByteReader.Truncated.self) {
                try MediaPacket.parse([UInt8](hex: "a0600001 00000002 00000003" + wrongPadding))
            }
        }
    }
}
