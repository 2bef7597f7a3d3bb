import HearthBase
import HearthNet
import Hub
import HubControl
import HubCore
import HubRooms
import HubTestSupport
import MediaModel
import SendspinKit
import SendspinSimulator
import TestSupport
import Testing

@Suite(.sealedNetwork) struct AccessTests {
    @Test(arguments: NoiseSuite.allCases) func aSpeakerThatWantsPairingPlaysOnceTheHubHasItsToken(suite: NoiseSuite)
        async throws
    {
        let house = try House("Den", "Hall") { options in
            options.suite = suite
            options.takesUnpaired = options.name == "Hall"
        }
        let den = house.speakers[0]
        let song = try house.media.song("One")
        func expectRefusal(_ words: String, of work: () async throws -> Void) async {
            let failure = await #expect(throws: Failure.self) { try await work() }
            #expect(failure?.description.contains(words) == true, "\(String(describing: failure))")
        }
        try await house.live {
            try await house.withHub { hub in
                await expectRefusal("devices pair TOKEN") { try await hub.room("den").play(song.path) }
                await expectRefusal("devices pair TOKEN") { _ = try await hub.rooms.join("den", leader: "hall") }
                #expect(await hub.groupNames() == [])
                let stale = PairingToken(playerKey: den.token.playerKey, secret: .random(count: 32))
                await expectRefusal("did not take the token") { _ = try await hub.pair(token: stale.description) }

                #expect(try await hub.pair(token: den.token.description).name == "Den")
                try await hub.room("den").play(song.path)
                try await house.hear(song, on: den)
                try await hub.room("den").send(.stop)
            }
            try await house.withHub { hub in
                try await hub.room("den").send(.resume)
                try await house.hear(song, on: den)
                try await hub.room("den").send(.stop)
            }
            den.forgetLeaders()
            try await house.withHub { hub in
                await expectRefusal("has forgotten") { try await hub.room("den").send(.resume) }
                _ = try await hub.pair(token: den.token.description)
                try await hub.room("den").send(.resume)
                try await house.hear(song, on: den)
            }
        }
    }

    private static func hello(id: String) -> WebSocket.Message {
        let format = #"{"codec":"pcm","channels":2,"sample_rate":48000,"bit_depth":16}"#
        let support = #""player@v1_support":{"buffer_capacity":99999,"supported_formats":[\#(format)]}"#
        let payload = #"{"client_id":"\#(id)","name":"Odd","version":1,"supported_roles":["player@v1"],\#(support)}"#
        return .text(#"{"type":"client/hello","payload":\#(payload)}"#)
    }

    private static func opening(version: Int = 1, suite: String = "25519_AESGCM_SHA256") -> WebSocket.Message {
        let id = [UInt8](repeating: 9, count: 32).base64URL
        return .text(
            #"{"type":"client/init","payload":{"client_id":"\#(id)","version":\#(version),"suite":"\#(suite)"}}"#)
    }

    /// Sends messages to the hub as a player that dials it, and returns all that it says until it hangs up.
    private func dial(saying messages: [WebSocket.Message]) async throws -> String {
        let hub = Endpoint(try NetworkInterface.sealed.address, port: Sendspin.leaderPort)
        let socket = try await WebSocket.connect(to: hub, path: Sendspin.path, timeout: .seconds(30))
        // It may hang up in the middle.
        try? await socket.send(messages: messages)
        // A hub that waits for more would give up only after 10 s.
        return try await withDeadline(.seconds(8), waitingFor: "The hub") {
            var said = ""
            while let text = try? await socket.receive() { said += text }
            try Task.checkCancellation()
            return said
        }
    }

    @Test func aMalformedOrOversizedMessageClosesThatOneConnection() async throws {
        let house = try House("Den")
        let den = house.speakers[0]
        try await house.run { hub in
            let song = try house.media.song("One")
            try await hub.room("den").play(song.path)
            try await house.hear(song, on: den)

            #expect(try await dial(saying: [Self.opening(version: 2)]).contains("unsupported_version"))
            #expect(try await dial(saying: [Self.opening(suite: "rot13")]).contains("unsupported_suite"))
            #expect(
                try await dial(saying: [#"{"type":"client/init","payload":{"client_id":"a"}}"#]).contains("malformed"))
            #expect(try await dial(saying: [Self.hello(id: den.token.playerKey.base64URL)]) == "")
            let wrongs: [WebSocket.Message] = [
                "{", "[]", .binary([]), .binary([4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]),
                .text(#"{"type":"x","payload":"\#(String(repeating: "a", count: 70_000))"}"#),
                .text(String(repeating: "[", count: 60_000)), .binary([UInt8](repeating: 9, count: 2 << 20)),
                #"{"type":"client/time","payload":{"client_transmitted":"soon"}}"#,
                #"{"type":"client/state","payload":{"player":{"volume":1e99}}}"#,
                #"{"type":"noise/handshake","payload":{"data":"AAAA"}}"#,
            ]
            for wrong in wrongs {
                for start in [[], [Self.opening()], [Self.hello(id: "odd")]] {
                    _ = try await dial(saying: start + [wrong])
                }
            }

            try await house.clock.play(for: 12, on: [den])
            try await house.hear(song, on: den)
            #expect(den.recording.breaks == 1)
        }
    }

    @Test func aPlayerThatGivesTheNameOfAHubsOwnIsNotTakenForIt() async throws {
        try await withHub(hasPlayer: true) { hub in
            let own = try await firstFound("the hub's player is listed") {
                hub.devices.all.first { $0.offering(.sync) != nil && $0.offering(.queue) != nil }
            }
            let twin = try SimulatedSpeaker.make(own.name, clock: MonotonicClock())
            try await running(twin.run) {
                let added = try await hub.add(twin.location)
                #expect(added.id != own.id)
                #expect(hub.devices[own.id]?.records.count { $0.features.contains(.sync) } == 1)
            }
        }
    }

    @Test func aSpeakerThatIsAnnouncedBeforeItAnswersIsFoundOnceItDoes() async throws {
        let house = try House("Den")
        let den = house.speakers[0]
        den.mood.set(.gone)
        try await house.live {
            try await withHub { hub in
                let port = try #require(WebAddress(den.location)).port
                _ = hub.core.mdns.announce(MDNSService(name: "Den", type: Sendspin.playerService, port: port))
                try await eventually("it has been dialled") { den.calls > 0 }
                den.mood.set(.normal)
                try await eventually("it is listed") { hub.devices.all.contains { $0.name == "Den" } }
            }
        }
    }

    @Test func aPageFromOutsideTheHomeCannotDial() async throws {
        try await withHub { _ in
            let address = try NetworkInterface.sealed.address
            func status(from origin: String) async throws -> Int {
                var call = HTTPCall("GET", "http://\(address):\(Sendspin.leaderPort)\(Sendspin.path)")
                call.headers["Origin"] = origin
                return try await firstFound("the port answers") { try? await call.send().status }
            }
            for origin in ["https://example.com", "http://203.0.113.7", "null"] {
                #expect(try await status(from: origin) == 403)
            }
            // These are let in, and are told to ask for a WebSocket.
            for origin in ["http://\(address):8095", "http://pi.local"] {
                #expect(try await status(from: origin) == 400)
            }
        }
    }
}
