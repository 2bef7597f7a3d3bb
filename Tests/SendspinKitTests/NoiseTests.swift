import HearthBase
import TestSupport
import Testing

@testable import SendspinKit

struct NoiseTests {
    private static let keyName = #"{"psk_id":"GFsV9tLaSQm9HcFWpKsgYQOr7wFTvNUtkmFwuVz3zoo","psk_category":"sn"}"#

    private func key(_ byte: UInt8) throws -> X25519Key { try X25519Key(secret: [UInt8](repeating: byte, count: 32)) }

    private func sides(_ suite: NoiseSuite, playersPrologue: String = "test") throws -> (NoiseHandshake, NoiseHandshake)
    {
        try (
            NoiseHandshake(
                suite, isLeader: true, own: key(1), other: key(2).publicKey, ephemeral: key(3),
                prologue: Array("test".utf8)),
            NoiseHandshake(
                suite, isLeader: false, own: key(2), other: key(1).publicKey, ephemeral: key(4),
                prologue: Array(playersPrologue.utf8))
        )
    }

    @Test func theHandshakeGivesTheKnownHashAndFirstMessage() throws {
        var (leader, player) = try sides(.chaChaPoly)
        #expect(Self.keyName.contains(PresharedKey.sentinel.id))
        _ = try player.readFirst(leader.writeFirst(Array(Self.keyName.utf8)))
        let (second, _) = try player.writeSecond(Array("{}".utf8), presharedKey: PresharedKey.sentinel.bytes)
        var keys = try leader.readSecond(second, presharedKey: PresharedKey.sentinel.bytes)
        #expect(keys.hash.hex == "457e832b21c760685779829943c26be190f486134f9a3142e6e1f8b21fad8d11")
        #expect(try keys.sending.seal([0, 0x7B, 0x7D]).hex == "2fbc455760e6eb7fa8fb657c3a8ec9655708f6")
    }

    @Test(arguments: NoiseSuite.allCases) func aChangedRepeatedOrForeignMessageIsRefused(suite: NoiseSuite) throws {
        var (leader, player) = try sides(suite)
        let first = try leader.writeFirst([1])
        var misled = try sides(suite, playersPrologue: "other").1
        #expect(throws: Failure.self) { try misled.readFirst(first) }
        #expect(try player.readFirst(first) == [1])

        let secret = [UInt8](repeating: 9, count: 32)
        var (second, players) = try player.writeSecond([], presharedKey: secret)
        #expect(throws: Failure.self) { try leader.readSecond(second, presharedKey: PresharedKey.sentinel.bytes) }
        var leaders = try leader.readSecond(second, presharedKey: secret)
        #expect(try leaders.receiving.open(players.sending.seal([])) == [])

        let sealed = try leaders.sending.seal([1, 2, 3])
        var tamperedWith = players.receiving
        #expect(throws: Failure.self) { try tamperedWith.open([sealed[0] ^ 1] + sealed.dropFirst()) }
        #expect(try players.receiving.open(sealed) == [1, 2, 3])
        #expect(throws: Failure.self) { try players.receiving.open(sealed) }
        #expect(throws: Failure.self) { try players.receiving.open([1]) }
        second.replaceSubrange(0..<32, with: [UInt8](repeating: 0, count: 32))
        #expect(throws: Failure.self) { try leader.readSecond(second, presharedKey: secret) }
    }

    @Test func aTokenIsWrittenAsOthersWriteItAndReadAsPeopleCopyIt() throws {
        let text =
            "SP:0AAAQEAYEAUDAOCAJBIFQYDIOB4IBCEQTCQKRMFYYDENBWHA5DYP4RSOKZPGM3TWP9DI5FU6U9XLNPWGZ3LN5ZXO637QODYXD4TS6NZY"
        let token = PairingToken(playerKey: Array(0..<32), secret: Array(200..<232))
        #expect(token.description == text)
        for copied in [text, text.lowercased(), " \(text.prefix(50))\n \(text.dropFirst(50))\n"] {
            #expect(try PairingToken(parsing: copied) == token)
        }
        for wrong in ["", String(text.dropLast(2)), "SP:1" + text.dropFirst(4), text + "!"] {
            #expect(throws: Failure.self) { try PairingToken(parsing: wrong) }
        }
    }
}
