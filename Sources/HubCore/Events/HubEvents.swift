import HearthNet

/// News for every open browser and every `--follow`.
package final class HubEvents: Sendable {
    package struct Event: Sendable {
        package let name: String
        /// Encoded once, however many listen.
        package let json: [UInt8]
    }

    private let broadcast = Broadcast<Event>()

    /// Whether anyone would hear, so that polling for their sake can stop when nobody does.
    package var hasListeners: Bool { broadcast.hasSubscribers }

    package func send(_ name: String, _ value: @autoclosure () -> some Encodable) {
        guard hasListeners, let json = try? JSON.encode(value()) else { return }
        broadcast.send(Event(name: name, json: json))
    }

    package func subscribe() -> AsyncStream<Event> { broadcast.subscribe(keeping: 2048) }
}
