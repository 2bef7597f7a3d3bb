import HearthBase
import RokuSimulator
import SimulatorSupport
import Synchronization
import TestSupport
import Testing

@testable import RokuKit

/// A watcher must not work through more events than can still matter.
@Suite(.sealedNetwork, .timeLimit(.minutes(1))) struct WatcherTests {
    @Test func aWatcherThatFallsBehindKeepsOnlyTheLatestEvents() async throws {
        try await withRoku { _, client throws in
            let volumes = Mutex<[Int?]>([])
            let report: @Sendable (Result<RokuState, Failure>) -> Void = { state in
                let isFirst = volumes.withLock { volumes in
                    volumes.append(try? state.get().volume)
                    return volumes.count == 1
                }
                // These come while the watcher is busy with this report.
                if isFirst { for level in 21...100 { client.link.events.send(.volume(level: level, muted: nil)) } }
            }
            try await running({ try await client.watch(report) }) {
                try await eventually("the last event shows") { volumes.withLock { $0.contains(100) } }
            }
            #expect(volumes.withLock { $0 }.compactMap(\.self).filter { $0 > 20 }.count <= 16)
        }
    }

    @Test func aWatcherPausesAfterAFailureThoughEventsWait() async throws {
        try await withRoku("mood gone") { tv, client throws in
            let failure = Promise<ContinuousClock.Instant>()
            let recovery = Promise<ContinuousClock.Instant>()
            let report: @Sendable (Result<RokuState, Failure>) -> Void = { state in
                guard case .failure = state else { return recovery.succeed(.now) }
                failure.succeed(.now)
                tv.mood.set(.normal)
                client.link.events.send(.stale)
            }
            try await running({ try await client.watch(report) }) {
                let pause = try await failure.value.duration(to: recovery.value)
                // A sleep is never short, so no load on the machine can fail this.
                #expect(pause >= .seconds(1))
            }
        }
    }
}
