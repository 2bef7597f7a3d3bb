/// Sleeps for `duration`, or less if cancelled. Returns whether the task goes on.
@discardableResult
package func nap(for duration: Duration) async -> Bool {
    do {
        try await Task.sleep(for: duration)
        return true
    } catch {
        return false
    }
}

extension AsyncStream where Element: Sendable {
    /// Returns at the next value, after `limit`, or on cancellation. It ends the stream.
    package func waitForNext(atMost limit: Duration) async {
        await withTaskGroup(of: Void.self) { group in
            group.addTask { for await _ in self { return } }
            group.addTask { await nap(for: limit) }
            await group.next()
            group.cancelAll()
        }
    }
}
