extension Array where Element: Sendable {
    /// `map`, with all elements at work at once.
    package func concurrentMap<Value: Sendable>(_ transform: @escaping @Sendable (Element) async -> Value) async
        -> [Value]
    {
        await withTaskGroup(of: (Int, Value).self) { group in
            for (index, element) in enumerated() { group.addTask { (index, await transform(element)) } }
            return await group.reduce(into: []) { $0.append($1) }.sorted { $0.0 < $1.0 }.map(\.1)
        }
    }

    /// Runs `body` for each element, at most `width` at a time. None is begun after cancellation.
    package func concurrentForEach(width: Int, _ body: @escaping @Sendable (Element) async -> Void) async {
        await withTaskGroup(of: Void.self) { group in
            for (index, element) in enumerated() {
                if index >= width { await group.next() }
                guard group.addTaskUnlessCancelled(operation: { await body(element) }) else { break }
            }
        }
    }
}
