import HearthBase
import Synchronization
import TestSupport
import Testing

@testable import HubCore

@Suite struct SupervisorTests {
    @Test func aFailureIsReportedOnceRetriedEverMoreSlowlyAndShownUntilItIsOver() async throws {
        let clock = TestClock()
        let reports = Mutex<[String]>([])
        let isBroken = Mutex(true)
        let supervisor = Supervisor(tasks: TaskPool(), clock: clock) { report in reports.withLock { $0.append(report) }
        }
        let service: Supervisor.Service = {
            if isBroken.withLock({ $0 }) { throw Failure(.system, "The port is taken.", hint: "Free it.") }
            await untilCancelled()
        }
        try await running({ await supervisor.keep("The radio", service) }) {
            for (index, pause) in [1, 2, 4, 8, 16, 32, 60, 60].enumerated() {
                try await eventually("it waits \(pause) s") {
                    let count = index == 0 ? "once" : "\(index + 1) times"
                    return supervisor.findings.first?.message.contains(count) == true
                        && clock.sleeps == [.seconds(pause)]
                }
                if index == 7 { isBroken.withLock { $0 = false } }
                clock.advance(by: .seconds(pause))
            }
            #expect(
                reports.withLock { $0 } == [
                    "The radio has stopped, and will be tried again. The port is taken. Free it."
                ])
            #expect(supervisor.findings.map(\.verdict) == [.problem] && supervisor.findings.first?.advice == "Free it.")

            try await eventually("it is on probation") { clock.sleeps == [.seconds(10)] }
            clock.advance(by: .seconds(10))
            try await eventually("it has recovered") { reports.withLock { $0.last } == "The radio is running again." }
            #expect(supervisor.findings.isEmpty)
        }
    }

    @Test func aServiceThatReturnsIsNotStartedAgain() async {
        let runs = Mutex(0)
        await Supervisor(tasks: TaskPool(), clock: TestClock()).keep("The player") { runs.withLock { $0 += 1 } }
        #expect(runs.withLock { $0 } == 1)
    }
}
