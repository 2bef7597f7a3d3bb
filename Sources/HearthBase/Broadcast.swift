import Synchronization

/// Hands each value to every subscriber. A slow subscriber loses its oldest values and delays nobody.
package final class Broadcast<Value: Sendable>: Sendable {
    private let state = Mutex((subscribers: [Int: AsyncStream<Value>.Continuation](), lastID: 0))

    package init() {}

    package var hasSubscribers: Bool { state.withLock { !$0.subscribers.isEmpty } }

    /// Every value sent from now on, until the stream is dropped or its reader is cancelled.
    package func subscribe(keeping backlog: Int = 256, startingWith first: Value? = nil) -> AsyncStream<Value> {
        let (stream, subscriber) = AsyncStream<Value>.makeStream(bufferingPolicy: .bufferingNewest(backlog))
        if let first { subscriber.yield(first) }
        let id = state.withLock { state in
            state.lastID += 1
            state.subscribers[state.lastID] = subscriber
            return state.lastID
        }
        subscriber.onTermination = { [weak self] _ in
            _ = self?.state.withLock { $0.subscribers.removeValue(forKey: id) }
        }
        return stream
    }

    package func send(_ value: Value) {
        for subscriber in state.withLock({ Array($0.subscribers.values) }) { subscriber.yield(value) }
    }
}
