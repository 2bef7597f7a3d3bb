import HearthBase
import RokuKit
import TestSupport
import Testing

@Suite struct ListeningWireTests {
    @Test(arguments: [
        (RTCPPacket.videoDelay(microseconds: 1_200_000), "80cc00030000000056444c5900124f80"),
        (.appliedDelay(microseconds: 1_200_000), "80cc00030000000058444c5900124f80"),
        (.clientVersion, "80cc0003000000004356455230303032"),
        (.newClient, "80cc0002000000004e434c49"),
        (.receiverReport, "80c9000100000000"),
        (.goodbye, "81cb000100000000"),
    ])
    func spellsControlPackets(packet: RTCPPacket, hex: String) {
        #expect(packet.bytes.hex == hex)
        #expect(RTCPPacket(packet.bytes) == packet)
        for damaged in mutations(of: packet.bytes, count: 200) { _ = RTCPPacket(damaged) }
    }

    @Test func readsRTPAroundItsOptionalParts() {
        let plain = RTPPacket(sequence: 0x0102, timestamp: 0x0304_0506, payload: [7, 8])
        #expect(plain.bytes.hex == "806101020304050600000000" + "0708")
        let contributor: [UInt8] = [9, 9, 9, 9]
        let headerExtension: [UInt8] = [0xBE, 0xDE, 0, 1, 9, 9, 9, 9]
        let padding: [UInt8] = [0, 2]
        let header: [UInt8] = [0xB1, 0xE1] + plain.bytes[2..<12]
        let dressed = Array([header, contributor, headerExtension, plain.payload, padding].joined())
        #expect(RTPPacket(dressed) == plain)
        for damaged in mutations(of: dressed, count: 2000) { #expect(RTPPacket(damaged)?.payload.isEmpty != true) }
    }

    @Test(
        arguments: [
            ([65534, 65535, 0, 1], [0, 1, 2, 3]),
            ([65535, 1, 0, 65534], [0, 2, 1, -1]),
            ([10, 11, 40000, 40001], [0, 1, 2, 3]),
            ([5000, 5001, 0, 1], [0, 1, 2, 3]),
        ] as [([UInt16], [Int])])
    func numbersPacketsAcrossWrapsAndRestarts(sequences: [UInt16], numbers: [Int]) {
        var numbering = PacketNumbering()
        #expect(sequences.map { numbering.number(for: $0) } == numbers)
    }

    @Test func shakesHandsWithRetries() {
        var control = ListeningControl(videoDelay: .milliseconds(300))
        let ask = RTCPPacket.videoDelay(microseconds: 300_000)
        #expect(control.packets(dueAt: .zero) == [ask, .receiverReport])
        #expect(control.packets(dueAt: .milliseconds(400)) == [])
        #expect(control.packets(dueAt: .milliseconds(500)) == [ask])
        control.received(.appliedDelay(microseconds: 300_000))
        #expect(control.packets(dueAt: .milliseconds(600)) == [.clientVersion])
        #expect(control.packets(dueAt: .milliseconds(1100)) == [.clientVersion, .receiverReport])
        control.received(.newClient)
        #expect(control.packets(dueAt: .seconds(3)) == [.receiverReport])
        control.request(videoDelay: .milliseconds(350))
        #expect(control.packets(dueAt: .milliseconds(3100)) == [.videoDelay(microseconds: 350_000)])
    }

    @Test func acceptsAnotherDelayOnceItIsRepeated() {
        var control = ListeningControl(videoDelay: .seconds(2))
        let asked = (0..<5).filter { second in
            defer { control.received(.appliedDelay(microseconds: 1_000_000)) }
            return control.packets(dueAt: .seconds(second)).contains(.videoDelay(microseconds: 2_000_000))
        }
        #expect(asked == [0, 1] && control.appliedDelay == .seconds(1))
    }

    @Test func keepsReportingToADeviceThatNeverAnswers() {
        var control = ListeningControl(videoDelay: .zero)
        let sent = (0..<60).map { control.packets(dueAt: .seconds($0)) }
        #expect(sent.contains { $0.contains(.clientVersion) } && sent.last == [.receiverReport])
    }
}
