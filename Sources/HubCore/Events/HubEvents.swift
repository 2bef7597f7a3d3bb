import HearthBase
import Synchronization

/// News for every open browser and every `--follow`.
package final class HubEvents: Sendable {
    /// One event, as all its listeners share it.
    package final class Delivery: Sendable {
        package typealias WireForm = (name: String, json: [UInt8])

        private let event: HubEvent
        private let encoded = Mutex<WireForm?>(nil)

        fileprivate init(_ event: HubEvent) { self.event = event }

        /// The first listener that asks encodes it for all.
        package func wireForm(by encode: (HubEvent) throws -> WireForm) rethrows -> WireForm {
            if let known = encoded.withLock({ $0 }) { return known }
            let made = try encode(event)
            encoded.withLock { $0 = made }
            return made
        }
    }

    /// A listener that falls further behind loses its oldest events.
    private static let backlog = 2048

    private let state = Mutex((listeners: [Int: AsyncStream<Delivery>.Continuation](), lastID: 0))
    private let attention = Broadcast<Void>()

    /// Whether anyone would hear, so that asking devices for their sake can stop when nobody does.
    package var hasListeners: Bool { state.withLock { !$0.listeners.isEmpty } }

    /// A tick now, and whenever `hasListeners` changes.
    package func listenerChanges() -> AsyncStream<Void> { attention.subscribe(keeping: 1, startingWith: ()) }

    package func send(_ event: HubEvent) {
        let delivery = Delivery(event)
        for listener in state.withLock({ Array($0.listeners.values) }) { listener.yield(delivery) }
    }

    /// Every event from now on, until the stream is dropped or its reader is cancelled.
    package func subscribe() -> AsyncStream<Delivery> {
        let (stream, listener) = AsyncStream<Delivery>.makeStream(bufferingPolicy: .bufferingNewest(Self.backlog))
        let id = state.withLock { state in
            state.lastID += 1
            state.listeners[state.lastID] = listener
            if state.listeners.count == 1 { attention.send(()) }
            return state.lastID
        }
        listener.onTermination = { [weak self] _ in self?.removeListener(id) }
        return stream
    }

    private func removeListener(_ id: Int) {
        state.withLock { state in
            state.listeners[id] = nil
            if state.listeners.isEmpty { attention.send(()) }
        }
    }
}
