import Dispatch
import HearthBase
import TestSupport
import Testing

@Suite struct WaitingCallsTests {
    @Test func aLibraryCallThatHangsIsGivenUp() async {
        let gate = DispatchSemaphore(value: 0)
        defer { gate.signal() }
        let failure = await #expect(throws: Failure.self) {
            try await callLibrary("The codec", within: .milliseconds(20)) { gate.wait() }
        }
        #expect(failure?.message == "The codec did not answer within 20 ms.")
    }

    @Test func aCommandThatWaitsTooLongForItsTurnNeverRuns() async throws {
        let lock = AsyncLock(patience: .milliseconds(20))
        try await lock.withLock {
            let failure = await #expect(throws: Failure.self) { try await lock.withLock { Issue.record("It ran.") } }
            #expect(failure?.kind == .unavailable)
        }
        #expect(try await lock.withLock { true })
    }

    @Test func keysTakeTurnsOnlyWithThemselves() async throws {
        let lock = KeyedLock(patience: .milliseconds(20))
        try await lock.withLock(on: "a") { () async throws in
            #expect(try await lock.withLock(on: "b") { true })
            await #expect(throws: Failure.self) { try await lock.withLock(on: "a") {} }
        }
    }
}
