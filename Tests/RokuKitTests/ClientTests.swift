import HearthNet
import Simulators
import Synchronization
import TestSupport
import Testing

@testable import RokuKit

/// Runs `body` with a simulated TV, set up by a script, and a client of it.
func withRoku(_ script: String..., body: (SimulatedRoku, RokuClient) async throws -> Void) async throws {
    let tv = try SimulatedRoku()
    for line in script {
        let (verb, argument) = line.split(once: " ") ?? (line[...], "")
        try await tv.obey(String(verb), String(argument))
    }
    let client = RokuClient(tv.endpoint)
    try await running({ try await tv.run() }) {
        try await body(tv, client)
        await client.close()
    }
}

extension SimulatedRoku {
    var keys: [String] { journal.compactMap { $0["param-key"] } }
    func fact(_ name: String) throws -> JSON? { try obey("state")[name] }
}

@Suite(.sealedNetwork, .timeLimit(.minutes(1))) struct ClientTests {
    @Test(arguments: [true, false]) func usesECP2WhereOffered(isOffered: Bool) async throws {
        try await withRoku("ecp2 \(isOffered)") { tv, client throws in
            try await client.press([.home, .select])
            try await client.type("a +é😀")
            #expect(await tv.keys == ["Home", "Select", "Lit_a", "Lit_ ", "Lit_+", "Lit_é", "Lit_😀"])
            #expect(await Set(tv.journal.map { $0["via"] }) == [isOffered ? "ecp-2" : "http"])
        }
    }

    @Test func concurrentWordsDoNotInterleave() async throws {
        try await withRoku { tv, client throws in
            let words = ["aaaaaaaa", "bbbbbbbb", "cccccccc"]
            try await withThrowingDiscardingTaskGroup { group in
                for word in words { group.addTask { try await client.type(word) } }
            }
            let typed = String(await tv.keys.compactMap(\.last))
            #expect(typed.count == 24 && words.allSatisfy { typed.contains($0) })
        }
    }

    @Test(arguments: [true, false]) func neverReplaysAKeyThatMayHaveArrived(overECP2: Bool) async throws {
        try await withRoku("ecp2 \(overECP2)", "cut-after-keys 2") { tv, client throws in
            await #expect(throws: RokuFailure.unconfirmed) { try await client.press([.home, .volumeUp, .select]) }
            try await client.press([.play])
            #expect(await tv.keys == ["Home", "VolumeUp", "Play"])
        }
    }

    @Test func reconnectsAfterAHangUp() async throws {
        try await withRoku { tv, client throws in
            try await client.press([.home])
            try await tv.obey("hang-up")
            try await eventually("the loss is noticed") { await !client.link.isLive }
            try await client.press([.select])
            #expect(await tv.journal.map { $0["via"] } == ["ecp-2", "ecp-2"])
        }
    }

    @Test func sendsNothingToAnotherRokuAtTheAddress() async throws {
        try await withRoku { tv, _ throws in
            let client = RokuClient(tv.endpoint, serialNumber: "ANOTHER")
            await #expect(throws: Failure.self) { try await client.press([.powerOn]) }
            #expect(await tv.journal.isEmpty)
        }
    }

    @Test func limitedModeNamesTheSetting() async throws {
        try await withRoku("mode limited", "ecp2 false") { _, client throws in
            await #expect(throws: RokuFailure.limited) { try await client.press([.home]) }
            #expect(try await client.state().screen != nil)
        }
        try await withRoku("mode limited") { tv, client throws in
            try await client.press([.home])
            #expect(await tv.keys == ["Home"])
        }
    }

    @Test(arguments: [true, false]) func disabledModeGetsNothing(wasConnected: Bool) async throws {
        try await withRoku { tv, client throws in
            if wasConnected { _ = try await client.apps() }
            try await tv.obey("mode", "disabled")
            if wasConnected { try await Task.sleep(for: .seconds(1)) }
            await #expect(throws: RokuFailure.disabled) { try await client.press([.home]) }
            await #expect(throws: RokuFailure.disabled) { try await client.launch("12") }
            #expect(await tv.journal.isEmpty)
        }
    }

    @Test(arguments: ["apps", "active-app", "media-player", "audio-device", "textedit-state"])
    func aRefusedQueryLosesOnlyItsPart(query: String) async throws {
        try await withRoku("refuse query-\(query)", "launch 12") { _, client throws in
            let state = try await client.state()
            #expect((state.screen == nil) == (query == "active-app"))
            #expect((state.player == nil) == (query == "media-player"))
            #expect((state.volume == nil) == (query == "audio-device"))
        }
    }

    @Test func keysWorkWhenDeviceInfoIsRefused() async throws {
        try await withRoku("refuse query-device-info") { tv, client throws in
            try await client.press([.home])
            #expect(await tv.keys == ["Home"])
        }
    }

    @Test func aHeldKeyIsReleasedOnCancellationAndOnANewConnection() async throws {
        try await withRoku { tv, client throws in
            try await running({ try await client.hold(.select) { await untilCancelled() } }) {
                try await eventually("the key is down") { await tv.model.heldKeys == ["Select"] }
                try await tv.obey("hang-up")
            }
            #expect(await tv.model.heldKeys.isEmpty)
            try await tv.obey("cut-after-keys", "1")
            await #expect(throws: RokuFailure.unconfirmed) { try await client.hold(.select) {} }
            #expect(await tv.model.heldKeys.isEmpty)
        }
    }

    @Test func editsTheOpenTextField() async throws {
        try await withRoku("press search") { tv, client throws in
            try await client.type("Привет ")
            try await client.type("世界")
            #expect(try await tv.fact("text") == "Привет 世界")
            try await client.setText(String(repeating: "😀", count: 75))
            let tooLong = await #expect(throws: Failure.self) { try await client.type("x") }
            #expect(tooLong?.message.contains("75") == true)
            try await client.press([.enter])
            await #expect(throws: Failure.self) { try await client.setText("x") }
        }
    }

    @Test(arguments: [25, 0, 12, 11, 100]) func stepsToAVolume(level: Int) async throws {
        try await withRoku { tv, client throws in
            try await client.setVolume(level)
            #expect(await tv.model.volume == level)
            #expect(await tv.keys.count == abs(level - 12))
        }
    }

    @Test func aSticksLevelIsNotTheTVs() async throws {
        try await withRoku("tv false") { tv, client throws in
            await #expect(throws: Failure.self) { try await client.setVolume(25) }
            #expect(await tv.keys.isEmpty)
            #expect(try await client.state().volume == nil)
        }
    }

    @Test func togglesOnlyWhenTheStateDiffers() async throws {
        try await withRoku("launch 12", "press play") { tv, client throws in
            for _ in 1...2 {
                try await client.setPaused(true)
                try await client.setMuted(true)
            }
            #expect(await tv.keys == ["Play", "VolumeMute"])
        }
    }

    @Test(arguments: ["on", "standby", "asleep"]) func powersOnAndNeverToggles(power: String) async throws {
        try await withRoku("power \(power)") { tv, client throws in
            let packet = try #require(MACAddress("02:48:43:00:00:01")).wakePacket
            try await client.powerOn(within: .seconds(30)) { Task { await tv.wake(by: packet) } }
            #expect(await tv.model.power == .on)
            #expect(await Set(tv.keys) == ["PowerOn"])
        }
    }

    @Test func followsEventsAcrossALostConnection() async throws {
        try await withRoku { tv, client throws in
            let latest = Mutex<RokuState?>(nil)
            func sees(_ line: String, _ argument: String, _ condition: (RokuState) -> Bool) async throws {
                try await tv.obey(line, argument)
                try await eventually("\(line) \(argument) shows") { latest.withLock { $0 }.map(condition) == true }
            }
            try await running({ try await client.watch { state in latest.withLock { $0 = try? state.get() } } }) {
                try await sees("launch", "12") { $0.screen?.app?.name == "Netflix" }
                try await sees("press", "play") { $0.player?.state == .playing }
                try await tv.obey("hang-up")
                try await sees("press", "volume-up") { $0.volume == 13 }
                try await sees("press", "search") { $0.textField != nil }
                try await sees("power", "standby") { $0.power == .standby }
            }
        }
    }

    @Test func listensAndGivesTheSoundBack() async throws {
        try await withRoku("ignore-rtcp 3") { tv, client throws in
            let newest = Mutex(0)
            let stream = RokuAudioStream(from: client) { .milliseconds(250) }
            try await running({ try await stream.run { _, number in newest.withLock { $0 = number } } }) {
                try await eventually("the delay is agreed") { try await tv.fact("videoDelay") == .number(250) }
                try await eventually("the sequence wraps") { newest.withLock { $0 } > 150 }
                try await tv.obey("hang-up")
                try await eventually("listening resumes") {
                    await tv.journal.count { $0["request"] == "client-version" } >= 2
                }
            }
            try await eventually("the TV has its sound") { try await tv.fact("audioDestination") == .null }
        }
    }

    @Test(arguments: [
        (["listening false"], "does not offer"), (["ecp2 false"], "does not offer"),
        (["power standby"], "switched off"),
        (["loss 1"], "unsupported"), (["loss 1", "ignore-rtcp 1000"], "because of a firewall"),
    ])
    func namesWhyThereIsNoSound(script: [String], cause: String) async throws {
        try await withRoku(script[0], script.last ?? "") { tv, client throws in
            let failure = await #expect(throws: Failure.self) {
                try await RokuAudioStream(from: client) { .zero }.run { _, _ in }
            }
            #expect(failure?.message.contains(cause) == true)
            try await eventually("the TV has its sound") { try await tv.fact("audioDestination") == .null }
        }
    }

    @Test func matchesRepliesByID() async throws {
        let shuffler: HTTPServer.Handler = { request in
            .webSocket(for: request, subprotocol: "ecp-2") { socket in
                try? await socket.send(#"{"response":"authenticate","response-id":"0","status":"200"}"#)
                guard let first = try? await socket.receive(), let second = try? await socket.receive() else { return }
                for request in [second, first].compactMap({ try? ECP2Message(parsing: $0) }) {
                    let reply = ECPReply(body: Array((request["request"] ?? "").utf8))
                    try? await socket.send(#"{"notify":"sync-completed"}"#)
                    try? await socket.send(reply.message(answering: "", id: request["request-id"] ?? "").encoded())
                }
            }
        }
        try await serving(shuffler) { url throws in
            let session = try await ECP2Session.open(Endpoint(.loopback, port: try #require(WebAddress(url)).port))
            async let apps = session.send(.query(.apps), timeout: .seconds(30))
            async let icon = session.send(.icon(app: "1"), timeout: .seconds(30))
            let bodies = try await [apps, icon].map { String(decoding: $0.body, as: UTF8.self) }
            #expect(bodies == ["query-apps", "query-icon"])
        }
    }
}
