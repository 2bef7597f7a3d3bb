import HearthBase

/// A WebSocket that carries text messages. Any task may send while one task receives.
package actor WebSocket {
    static let closed = Failure(.disconnected, "The WebSocket has closed.")

    package nonisolated let stream: SocketStream
    private let framer: WebSocketFramer
    private let writing = AsyncLock()
    private var received: ArraySlice<String> = []

    init(_ stream: SocketStream, role: WebSocketFramer.Role, limit: Int) throws {
        self.stream = stream
        framer = try WebSocketFramer(role: role, limit: limit)
    }

    package func send(_ text: String) async throws {
        try Task.checkCancellation()
        try framer.queue(text)
        try await flush()
    }

    /// The next message, or nil once the peer has closed, sent too much or broken the protocol.
    package func receive() async throws -> String? {
        while received.isEmpty {
            guard framer.isOpen, let bytes = try await stream.read() else { return nil }
            received = framer.receive(bytes)[...]
            if framer.hasOutput { try await flush() }
        }
        return received.popFirst()
    }

    /// Says goodbye if the peer is still reading, and ends the connection.
    package func close() async {
        framer.queueClose()
        try? await withDeadline(.seconds(1), waitingFor: "The WebSocket's peer") { try await self.flush() }
        stream.close()
    }

    private func flush() async throws {
        try await writing.withLock {
            do {
                try await stream.write(framer.takeOutput())
            } catch {
                // Half a frame may have left, so nothing can follow it.
                stream.close()
                throw error
            }
        }
    }
}
