import HearthBase
import Synchronization
import Testing

@Suite struct AsyncLockTests {
    @Test func runsOneJobAtATime() async throws {
        let lock = AsyncLock()
        let inside = Mutex(0)
        try await withThrowingDiscardingTaskGroup { group in
            for _ in 0..<200 {
                group.addTask { @Sendable in
                    try await lock.withLock {
                        inside.withLock { $0 += 1 }
                        await Task.yield()
                        #expect(inside.withLock { exchange(&$0, with: 0) } == 1)
                    }
                }
            }
        }
    }

    @Test func aWideLockLetsInItsWidthAndNoMore() async throws {
        let lock = AsyncLock(width: 2)
        let third = try await lock.withLock {
            try await lock.withLock {
                let third = Task { try await lock.withLock { ContinuousClock.now } }
                try await Task.sleep(for: .milliseconds(20))
                return (task: third, notBefore: ContinuousClock.now)
            }
        }
        #expect(try await third.task.value >= third.notBefore)
    }

    @Test func aCancelledWaiterNeverRunsAndBlocksNobody() async throws {
        let lock = AsyncLock()
        try await lock.withLock {
            let waiter = Task { try await lock.withLock { Issue.record("it ran") } }
            waiter.cancel()
            await #expect(throws: CancellationError.self) { try await waiter.value }
        }
        #expect(try await lock.withLock { true })
    }
}
