import HearthBase
import HearthNet
import RokuSimulator
import SimulatorSupport
import TestSupport
import Testing

@testable import RokuKit

/// The simulators' moods, as a client of each of a Roku's protocols meets them.
@Suite(.sealedNetwork, .timeLimit(.minutes(1))) struct MoodTests {
    @Test(arguments: [Mood.silent, .endless, .gone], ["ecp2 true", "ecp2 false"])
    func aKeyInASpellIsNeverAnsweredOrCarriedOut(mood: Mood, transport: String) async throws {
        try await withRoku(transport) { tv, client throws in
            _ = try await client.deviceInfo()
            try await tv.obey("mood", mood.rawValue)
            let failure = await #expect(throws: Failure.self) {
                try await withDeadline(.milliseconds(mood == .gone ? 30_000 : 100), waitingFor: "It") {
                    try await client.press([#require(RokuKey(name: "up"))])
                }
            }
            #expect(failure?.isAboutConnection == true)
            if mood != .gone { #expect(failure?.kind == .timeout) }
            #expect(await tv.keys == [])
            try await tv.obey("mood", "normal")
            try await eventually("it answers again") { (try? await client.deviceInfo()) != nil }
        }
    }

    @Test func anEndlessReplyGoesOnUntilTheSpellEndsAndThenBreaksOff() async throws {
        try await withRoku("mood endless") { tv, _ throws in
            let reply = try await HTTPCall("GET", "http://\(tv.endpoint)/").stream()
            for _ in 1...3 { #expect(try await reply.read() != nil) }
            tv.mood.set(.normal)
            await #expect(throws: Failure.self) { while try await reply.read() != nil {} }
        }
    }

    @Test func aDeviceThatIsGoneSendsNotEvenAHead() async throws {
        try await withRoku("mood gone") { tv, _ throws in
            let socket = try await SocketStream.connect(to: tv.endpoint)
            try await socket.write(Array("GET / HTTP/1.1\r\nHost: tv\r\n\r\n".utf8))
            #expect((try? await socket.read(until: [0x0A], limit: 1024)) == nil)
        }
    }

    @Test func anUnknownMoodIsRefused() async throws {
        try await withRoku { tv, _ throws in
            _ = await #expect(throws: Failure.self) { try await tv.obey("mood", "sulky") }
        }
    }
}
