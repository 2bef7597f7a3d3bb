import HearthBase
import Synchronization
import TestSupport
import Testing

@testable import RokuKit

@Suite(.sealedNetwork, .timeLimit(.minutes(1))) struct ListeningTests {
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
}
