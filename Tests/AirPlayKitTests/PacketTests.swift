import HearthBase
import HearthNet
import MediaModel
import Testing

@testable import AirPlayKit

@Suite struct PacketTests {
    private let start = 10_000_000

    /// A second of one byte.
    private func schedule(from place: StreamPlace = StreamPlace(sequence: 65_530, frame: .max - 500)) -> PacketSchedule
    {
        var schedule = PacketSchedule(from: place)
        schedule.add(TimedPacket(time: start, bytes: [UInt8](repeating: 7, count: 176_400)))
        return schedule
    }

    private func sounds(in datagrams: [PacketSchedule.Datagram]) -> [[UInt8]] {
        datagrams.compactMap { if case .sound(let bytes) = $0 { bytes } else { nil } }
    }

    @Test func samplesAreStoredOneBitToTheLeft() {
        let packet = SoundPackets.sound(
            [0x01, 0x80, 0xFF, 0x7F], at: .init(sequence: 1, frame: 2), streamID: 3, isFirst: true)
        #expect(packet.hex == "80e0" + "0001" + "00000002" + "00000003" + "2000030002ffffc0")
    }

    @Test func packetsLeaveTwoSecondsAheadAndTheirNumbersWrapRound() {
        var schedule = schedule()
        #expect(schedule.due == start - PacketSchedule.leadTime)
        #expect(schedule.take(dueBy: start - PacketSchedule.leadTime - 1, limit: 999) == [])
        let datagrams = schedule.take(dueBy: start - 2_000_000, limit: 999)
        let packets = sounds(in: datagrams)
        #expect(packets.map { $0.number(at: 2, size: 2) } == (65_530..<65_556).map { $0 % 65_536 })
        #expect(packets.map { $0[20] } == [UInt8](repeating: 0, count: 25) + [14], "silence leads in")
        #expect(packets.last?.number(at: 4, size: 4) == schedule.frame(at: start).map(Int.init))
        let sync = SoundPackets.sync(frame: 0x206B, leavingAt: start - 2_000_000, isFirst: false)
        #expect(sync.hex == "80d40007" + "fffef2f4" + "83aa7e8800000000" + "0000206b")
        let first = SoundPackets.sync(frame: .max - 500, leavingAt: start - PacketSchedule.leadTime, isFirst: true)
        #expect(datagrams.first == .control(first))
    }

    @Test func theTimeIsToldOftenUntilTheSoundIsHeardAndThenEachSecond() {
        var schedule = schedule()
        schedule.add(TimedPacket(time: start + 1_000_000, bytes: [UInt8](repeating: 7, count: 176_400 * 5)))
        var syncs: [Microseconds] = []
        while let due = schedule.due, due < start + 2_500_000 {
            if case .control = schedule.take(dueBy: due, limit: 1).first { syncs.append(due) }
        }
        #expect(syncs.count { $0 < start } == 23)
        #expect(syncs.count { $0 >= start } == 3)
    }

    @Test func lostPacketsAreSentAgainAndOthersAreNot() {
        var schedule = schedule()
        let packets = sounds(in: schedule.take(dueBy: start - 2_000_000, limit: 8))
        #expect(schedule.resending(60_000, from: 65_535) == packets.suffix(3).map { [0x80, 0xD6, 0, 1] + $0 })
    }

    @Test func theLastPacketIsRepeatedUntilItIsHeard() throws {
        var schedule = schedule()
        var sent: [(time: Microseconds, packet: [UInt8])] = []
        while let due = schedule.due, sent.count < 999 {
            sent += sounds(in: schedule.take(dueBy: due, limit: 1)).map { (due, $0) }
        }
        let last = try #require(sent.last)
        #expect(sent.count { $0.packet == last.packet } == 50)
        #expect((start + 950_000..<start + 1_000_000).contains(last.time))
    }

    @Test func whatCanNoLongerBeHeardIsPassedOver() {
        var schedule = schedule(from: StreamPlace(sequence: 0, frame: 0))
        #expect(sounds(in: schedule.take(dueBy: start + 1, limit: 1)).map { $0.number(at: 2, size: 2) } == [25])
    }

    @Test(arguments: [(200, 0), (100_000, 100_000), (-10_000, -10_000)])
    func aGapIsFilledAndAnOverlapCutButRoundingIsLetPass(gap: Int, shift: Int) {
        var schedule = schedule()
        schedule.add(TimedPacket(time: start + 1_000_000 + gap, bytes: [UInt8](repeating: 7, count: 176_400)))
        #expect(schedule.span == start..<start + 2_000_000 + shift)
    }

    @Test func nothingLeavesBetweenAClearAndItsFlush() {
        var schedule = schedule()
        _ = schedule.take(dueBy: start, limit: 1)
        schedule.clear()
        schedule.add(TimedPacket(time: start, bytes: [0, 0, 0, 0]))
        #expect(schedule.needsFlush && schedule.due == nil)
        schedule.noteFlush()
        #expect(schedule.due != nil)
    }

    @Test(arguments: [(0, "-144.0"), (1, "-29.7"), (50, "-15.0"), (100, "0.0")])
    func volumes(level: Int, text: String) {
        #expect(AirPlayVolume.parameter(for: level) == "volume: \(text)\r\n")
        #expect(AirPlayVolume.level(in: Array("volume: \(text)\r\n".utf8)) == level)
    }

    @Test(
        arguments: [
            ("am=ShairportSync et=0,1", nil), ("am=AppleTV3,2 ft=0x5A7FFFF7,0xE et=0,3,5", nil),
            ("am=AirPort10,115 ft=0x445D0A00,0x1C340 et=0,4", nil),
            ("am=AudioAccessory5,1 ft=0x4A7FCA00,0x3C354BD0", .airPlay2),
            ("am=AppleTV3,2 sf=0x244", .pin), ("et=1", .encryption),
        ] as [(String, AirPlayReceiver.Obstacle?)])
    func whichCanBePlayedOn(text: String, obstacle: AirPlayReceiver.Obstacle?) throws {
        let pairs = text.split(separator: " ").compactMap { $0.split(once: "=") }.map { (String($0), String($1)) }
        let service = MDNSService(
            name: "00aabb@A@B", type: AirPlay.soundService, port: 1, text: Dictionary(pairs) { $1 })
        let receiver = try #require(AirPlayReceiver(MDNSSighting(service: service, address: .loopback)))
        #expect((receiver.id, receiver.name, receiver.obstacle) == ("00AABB", "A@B", obstacle))
    }
}
