import HearthBase
import HubCore
import MediaModel
import TestSupport

@testable import SendspinDriver
@testable import SendspinKit
@testable import SoundEngine

/// What Sendspin's leaders and players send.
extension FuzzTarget {
    private static let format = #"{"codec":"flac","channels":2,"sample_rate":48000,"bit_depth":16}"#
    private static let hello =
        #"{"type":"client/hello","payload":{"name":"A","client_id":"a","version":1,"supported_roles":["player@v1"],"supported_pair_methods":[],"player@v1_support":{"buffer_capacity":9,"supported_commands":["mute"],"supported_formats":[\#(format)]}}}"#

    static let sendspinMessages = FuzzTarget(
        "sendspin-messages", texts: hello,
        #"{"type":"client/state","payload":{"available":true,"player":{"volume":5,"muted":false,"output_delay_ms":10,"min_buffer_ms":250,"format":\#(format)}}}"#,
        #"{"type":"stream/request-format","payload":{"player":{"sample_rate":48000}}}"#,
        #"{"type":"client/command","payload":{"controller":{"command":"seek","position_ms":1000}}}"#,
        #"{"type":"server/time","payload":{"client_transmitted":1,"server_received":900,"server_transmitted":950}}"#,
        #"{"type":"server/command","payload":{"player":{"command":"volume","volume":40}}}"#,
        #"{"type":"stream/start","payload":{"player":\#(format.dropLast()),"codec_header":"ZkxhQw=="}}}"#,
        PairingToken(playerKey: Array(0..<32), secret: Array(32..<64)).description
    ) { bytes, text in
        if let token = try? PairingToken(parsing: text) {
            precondition((try? PairingToken(parsing: token.description)) == token, "a token changed")
            return
        }
        let message = try Message(parsing: bytes)
        let greeting: ClientHello = try (try? message.payload()) ?? Message(parsing: Array(hello.utf8)).payload()
        var standing = PlayerStanding(greeting)
        try standing.note(message)
        precondition((0...10_000_000).contains(standing.leadTime), "a lead time is out of bounds")
        var outbox = Outbox(capacity: max(0, greeting.player?.bufferCapacity ?? 0))
        outbox.add([TimedPacket(time: 1, bytes: bytes)], now: 0)
        _ = (outbox.take(now: 0), try LeaderConnection.Order(message, formats: greeting.player))
        _ = (try? message.payload(as: ClientCommand.self))?.controller.map(OutputNews.Button.init)

        guard message.type == ServerTime.type else { return }
        let times: ServerTime = try message.payload()
        let (received, answered) = try (times.serverReceived.checkedAsTime(), times.serverTransmitted.checkedAsTime())
        var sync = ClockSync()
        for turn in 0..<40 {
            _ = sync.note(
                asked: turn * 99, received: turn < 20 ? received : 0, answered: answered, back: turn * 99 + 70)
        }
        precondition(sync.estimate?.otherTime(at: 5000).isFinite == true, "the clock is lost")
    }

    /// Frames as they are once decrypted, each after a byte for its length. What they hold is then played.
    static let sendspinFrames = FuzzTarget("sendspin-frames", seeds: [pcmFrames, flacFrames]) { bytes in
        let key = try X25519Key(secret: Array(1...32))
        var handshake = NoiseHandshake(
            .aesGCM, isLeader: false, own: key, other: key.publicKey, ephemeral: key, prologue: [])
        _ = (try? handshake.readSecond(bytes, presharedKey: key.secret), try? handshake.readFirst(bytes))

        var reader = ByteReader(bytes)
        let header = Array(try reader.bytes(reader.read(UInt8.self)))
        guard let format = SoundFormat(header.isEmpty ? .pcm : .flac, rate: 8000, channels: 2, bits: 16) else { return }
        let decoder = try PacketDecoder(format, header: header)
        var (framing, playout) = (Framing(), TimedPlayout(rate: 8000))
        playout.leader = ClockEstimate(offset: 0)
        while let frame = try? reader.bytes(reader.read(UInt8.self)) {
            if case .sound(let packet) = try framing.read(Array(frame)) {
                playout.append(packet, decode: decoder.decode)
            }
        }
        for turn in 0..<12 {
            let written = playout.fill(from: turn * 240, heardAt: Double(turn) * 30_000, reserve: 480)
            precondition(written.frame >= turn * 240 && written.samples.count < 8000, "it wrote out of bounds")
        }
    }

    private static func seed(header: [UInt8], frames: [[UInt8]]) -> [UInt8] {
        ([header] + frames).flatMap { [UInt8($0.count)] + $0 }
    }

    private static var pcmFrames: [UInt8] {
        let sound = [200_000, 202_000, 260_000].map {
            Framing().bytes(of: TimedPacket(time: $0, bytes: Array(1...64)), now: 0)
        }
        return seed(header: [], frames: [sound[0], [1, 2] + sound[1][..<20], [1, 1] + sound[1][20...], sound[2]])
    }

    private static var flacFrames: [UInt8] {
        guard let format = SoundFormat(.flac, rate: 8000, channels: 2, bits: 16),
            let rendition = try? Rendition(format, side: .both),
            let packets = try? rendition.add((0..<2000).map { Float($0 / 2) / 32_768 }, rate: 8000, at: 200_000)
        else { preconditionFailure("no FLAC") }
        return seed(header: rendition.header, frames: packets.map { Framing().bytes(of: $0, now: 0) })
    }
}
