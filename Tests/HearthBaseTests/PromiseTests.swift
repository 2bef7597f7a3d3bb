import HearthBase
import Testing

@Suite struct PromiseTests {
    @Test func cancellingOneWaiterLeavesTheOthers() async throws {
        let promise = Promise<Int>()
        let leaver = Task { try await promise.value }
        let stayer = Task { try await promise.value }
        leaver.cancel()
        await #expect(throws: CancellationError.self) { try await leaver.value }
        promise.succeed(1)
        promise.succeed(2)
        #expect(try await [stayer.value, promise.value] == [1, 1])
    }
}
