import HearthBase
import MediaModel
import Testing

@testable import SendspinKit

struct WireTests {
    private func message(_ type: String, _ payload: String) throws -> Message {
        try Message(parsing: Array(#"{"type":"\#(type)","payload":\#(payload)}"#.utf8))
    }

    private func framing(_ dialect: Dialect) -> Framing {
        var framing = Framing()
        framing.dialect = dialect
        return framing
    }

    private func standing(formats: String, support: String = "") throws -> PlayerStanding {
        let player = #"{"buffer_capacity":1000,"supported_formats":[\#(formats)]\#(support)}"#
        let hello = #"{"name":"A","supported_roles":["player@v1"],"player@v1_support":\#(player),"new":1}"#
        return PlayerStanding(try message("client/hello", hello).payload())
    }

    private func format(_ codec: String, _ rate: Int, channels: Int = 2, bits: Int = 16) -> String {
        #"{"codec":"\#(codec)","sample_rate":\#(rate),"channels":\#(channels),"bit_depth":\#(bits)}"#
    }

    @Test func soundHasTheHeaderOfItsDialect() {
        let packet = TimedPacket(time: 0x0102, bytes: [0xAA])
        #expect(framing(.current).bytes(of: packet, now: 2).hex == "04000000000000010200000100aa")
        #expect(framing(.earlyNoise).bytes(of: packet, now: 2).hex == "040000000000000102aa")
        #expect(framing(.clearText).bytes(of: packet, now: 2).hex == "040000000000000102aa")
    }

    @Test(arguments: [(Dialect.current, ["0102", "0100", "0101"]), (.earlyNoise, ["0204", "0207", "0307"])])
    func aLongMessageGoesInPieces(dialect: Dialect, heads: [String]) throws {
        var framing = framing(dialect)
        let packet = TimedPacket(time: 5, bytes: [UInt8](repeating: 7, count: 140_000))
        let pieces = framing.pieces(of: framing.bytes(of: packet, now: 0))
        #expect(pieces.map { $0.prefix(2).hex } == heads)
        #expect(pieces.allSatisfy { $0.count + AEAD.tagSize <= 65_535 })
        let frames = try pieces.compactMap { try framing.read($0) }
        guard case .sound(let read) = frames.first, frames.count == 1 else { throw Failure(.refused, "\(frames)") }
        #expect(read == packet)
    }

    @Test(
        arguments: [
            [[]], [[4, 0, 0]], [[0, 0x7B]], [[1, 0, 4]], [[1, 2, 4], [1, 2, 4]], [[1, 2, 4], [0, 0x7B, 0x7D]],
            [[1, 3, 1, 3]],
            [[4, 0x7F, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]],
        ] as [[[UInt8]]])
    func aMalformedFrameIsRefused(frames: [[UInt8]]) {
        var framing = Framing()
        #expect(throws: Failure.self) { for frame in frames { _ = try framing.read(frame) } }
    }

    @Test func piecesWithoutAnEndAreRefusedAtTheLimit() throws {
        var framing = Framing()
        let piece = [UInt8](repeating: 0, count: 65_536)
        _ = try framing.read([1, 2] + piece)
        for _ in 1..<16 { _ = try framing.read([1, 0] + piece) }
        let failure = #expect(throws: Failure.self) { try framing.read([1, 0, 0]) }
        #expect(failure?.message == "It sent a message of more than 1 MB.")
    }

    @Test func aPlayerGetsTheFirstFormatThatTheHubCanMake() throws {
        let odd = [
            format("aac", 48_000), format("flac", 48_000, channels: 6), format("opus", 44_100), format("pcm", 0),
        ]
        #expect(try standing(formats: odd.joined(separator: ",")).format == nil)
        var player = try standing(
            formats: (odd + [format("flac", 44_100), format("opus", 48_000)]).joined(separator: ","))
        #expect(player.format == SoundFormat(.flac, rate: 44_100, channels: 2, bits: 16))
        try player.note(message("stream/request-format", #"{"player":{"codec":"opus"}}"#))
        #expect(player.format?.codec == .opus)
        let unlisted = #"{"available":true,"player":{"output_delay_ms":0,"format":\#(format("pcm", 8000))}}"#
        try player.note(message("client/state", unlisted))
        #expect(player.format?.codec == .flac)
    }

    @Test func anOlderPlayersStateIsPutTogetherFromItsChanges() throws {
        var player = try standing(formats: format("pcm", 48_000), support: #","supported_commands":["volume"]"#)
        #expect(player.isAvailable == nil)
        try player.note(
            message("client/state", #"{"state":"synchronized","player":{"volume":25,"static_delay_ms":100}}"#))
        try player.note(message("client/state", #"{"player":{"muted":true}}"#))
        #expect(player.isAvailable == true)
        #expect(player.volume == 25)
        #expect(player.isMuted == true)
        #expect(player.takesVolume == true)
        #expect(player.takesMute == false)
        #expect(player.leadTime == 350_000)
        try player.note(
            message("client/state", #"{"player":{"state":"external_source","min_buffer_ms":9000000000000}}"#))
        #expect(player.isAvailable == false)
        #expect(player.leadTime == 5_100_000)
        #expect(throws: Failure.self) { try player.note(message("client/state", #"{"player":{"volume":101}}"#)) }
    }

    @Test func soundIsSentOnlyAsThePlayerHasRoomAndNeverBeforeAMessage() throws {
        func sent(_ frames: [Frame]) -> [Int] {
            frames.map { if case .sound(let packet) = $0 { packet.time } else { -1 } }
        }
        var outbox = Outbox(capacity: 250)
        outbox.add((0..<5).map { TimedPacket(time: $0 * 40_000, bytes: [UInt8](repeating: 0, count: 100)) }, now: 0)
        outbox.add(try Message(StreamEnd()))
        #expect(sent(outbox.take(now: 0)) == [-1, 0, 40_000])
        #expect(outbox.due == 40_000)
        #expect(sent(outbox.take(now: 39_999)) == [])
        #expect(sent(outbox.take(now: 40_000)) == [80_000])
        // One whose time has passed is not sent at all.
        #expect(sent(outbox.take(now: 160_000)) == [160_000])
        #expect(outbox.due == nil)
    }

    @Test func ofABurstOnlyTheQuickestCountsAndAStallAsksForMoreTime() {
        var sync = ClockSync()
        for burst in 0..<3 {
            #expect(sync.estimate == nil)
            for question in 0..<8 {
                let asked = burst * 1_000_000 + question * 1000
                let out = question == 5 ? 40 : burst == 2 && question == 7 ? 200_000 : 900
                let isOver = sync.note(
                    asked: asked, received: asked + out + 7000, answered: asked + out + 7010, back: asked + out + 50)
                #expect(isOver == (question == 7))
            }
            #expect(sync.caution == (burst == 2 ? 800_160 : 0))
        }
        #expect(sync.estimate?.offset == 7000)
    }
}
