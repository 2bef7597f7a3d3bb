import HearthBase
import HearthNet
import MediaModel
import TestSupport
import Testing

@testable import ChromecastKit

@Suite struct MessageTests {
    /// As pychromecast writes it.
    private let ping =
        "00000054" + "0800" + "120873656e6465722d30" + "1a0a72656365697665722d30"
        + "222775726e3a782d636173743a636f6d2e676f6f676c652e636173742e74702e686561727462656174" + "2800"
        + "320f7b2274797065223a2250494e47227d"

    @Test func aPingIsWrittenAsOthersWriteIt() throws {
        let message = try CastMessage(from: "sender-0", to: "receiver-0", .heartbeat, ["type": "PING"])
        #expect(try message.framed().hex == ping)
        let unknownFields: [UInt8] = [0x40, 0x96, 0x01, 0x4D, 1, 2, 3, 4, 0x52, 1, 9]
        #expect(try CastMessage(parsing: message.framed().dropFirst(4) + unknownFields) == message)
    }

    @Test(arguments: [[0x12, 0x7F], [0x12] + [UInt8](repeating: 0xFF, count: 11), [0x08, 0], [0x0B]] as [[UInt8]])
    func aMalformedMessageIsRefused(_ bytes: [UInt8]) {
        #expect(throws: Failure.self) { try CastMessage(parsing: bytes) }
    }

    @Test func longTagsAndManySubtitlesFitOneMessage() throws {
        let long = String(repeating: "🎵", count: 100_000)
        var track = Track(url: "http://10.0.0.1/a.mp4", kind: .video, title: long)
        track.artist = long
        track.subtitleOptions = (0...40).map { .init(url: "http://10.0.0.1/\($0).vtt", language: nil, name: long) }
        #expect(try CastMessage(from: "a", to: "b", .media, track.castMedia).framed().count < CastMessage.mostBytes)
        #expect(throws: Failure.self) { try CastMessage(from: "a", to: "b", .media, .string(long)).framed() }
    }

    @Test func aGroupHasOneIDHoweverItIsWritten() throws {
        func device(_ text: [String: String]) -> CastDevice? {
            CastDevice(MDNSSighting(service: .init(name: "x", type: "", port: 1, text: text), address: .loopback))
        }
        let group = try #require(device(["id": "5A1B-2C3D", "fn": "All\nrooms", "ca": "2084"]))
        #expect((group.id, group.name, group.isGroup, group.showsVideo) == ("5a1b2c3d", "All rooms", true, false))
        #expect(device(["id": "1", "ca": "4101"])?.showsVideo == true)
        #expect(device(["fn": "No id"]) == nil)
    }

    @Test(.sealedNetwork) func aSilentReceiverIsPingedAndThenGivenUp() async throws {
        let (listener, clock) = (try SocketListener(address: .loopback, port: 0), TestClock())
        let connection = CastConnection(
            over: try await SocketStream.connect(to: Endpoint(.loopback, port: listener.port)))
        let receiver = try await listener.accept()
        async let ended: Void = connection.run(clock: clock) {}
        try await receiver.write(CastMessage(from: "receiver-0", to: "*", .heartbeat, ["type": "PING"]))
        for expected in ["CONNECT", "PONG"] {
            #expect(try await receiver.readCastMessage()?.body?["type"]?.string == expected)
        }
        for beat in 1...4 {
            try await eventually("it waits for beat \(beat)") { !clock.sleeps.isEmpty }
            #expect(connection.isOpen)
            clock.advance(by: CastConnection.beat)
            #expect(try await receiver.readCastMessage()?.body?["type"] == (beat < 4 ? "PING" : nil))
        }
        await ended
        #expect(!connection.isOpen)
    }
}
