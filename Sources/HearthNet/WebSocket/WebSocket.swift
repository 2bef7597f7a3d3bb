import HearthBase

/// A WebSocket on any byte stream. Any task may send while one task receives.
package actor WebSocket {
    package enum Message: Equatable, Sendable, ExpressibleByStringLiteral {
        case text(String)
        case binary([UInt8])

        package init(stringLiteral text: String) { self = .text(text) }
    }

    static let closed = Failure(.disconnected, "The WebSocket has closed.")

    package nonisolated let stream: any ByteStream
    private let framer: WebSocketFramer
    private let writing = AsyncLock()
    private var received: ArraySlice<Message> = []
    private var isClosing = false
    private var lastHeard = ContinuousClock.now

    init(_ stream: any ByteStream, role: WebSocketFramer.Role, limit: Int) throws {
        self.stream = stream
        framer = try WebSocketFramer(role: role, limit: limit)
    }

    package func send(_ text: String) async throws { try await send(message: .text(text)) }

    package func send(binary bytes: [UInt8]) async throws { try await send(message: .binary(bytes)) }

    package func send(message: Message) async throws {
        try Task.checkCancellation()
        try await send(messages: [message])
    }

    /// They leave in one write. If the task is cancelled they leave with the next, since a cipher may have counted them.
    package func send(messages: [Message]) async throws {
        for message in messages { try framer.queue(message) }
        try await flush()
    }

    /// Pings the peer while it says nothing, and throws once it has said nothing for `patience`. Another task must be
    /// receiving meanwhile.
    package func keepAlive(patience: Duration) async throws {
        while true {
            try await Task.sleep(for: patience / 4)
            let silence = lastHeard.duration(to: .now)
            guard silence < patience else { throw Failure(.timeout, "It has stopped answering.") }
            guard silence >= patience / 4 else { continue }
            try framer.queuePing()
            try await withDeadline(patience - silence, waitingFor: "It") { try await self.flush() }
        }
    }

    /// The next text message, passing over binary ones. Nil as for `receiveMessage`.
    package func receive() async throws -> String? {
        while let message = try await receiveMessage() {
            if case .text(let text) = message { return text }
        }
        return nil
    }

    /// The next message, or nil once the peer has closed, sent too much or broken the protocol.
    package func receiveMessage() async throws -> Message? {
        while received.isEmpty || isClosing {
            guard framer.isOpen, let bytes = try await stream.read() else { return nil }
            lastHeard = .now
            received = framer.receive(bytes)[...]
            if framer.hasOutput { try await flush() }
        }
        return received.popFirst()
    }

    /// Says goodbye if the peer is still reading, and ends the connection.
    ///
    /// - Parameter lingering: Whether to wait for the peer's goodbye. If it is still sending, closing at once resets the
    ///   connection, and it may lose the last that it was sent.
    package func close(lingering: Bool = false) async {
        framer.queueClose()
        isClosing = true
        // A peer that has gone needs no goodbye.
        try? await withDeadline(.seconds(1), waitingFor: "The WebSocket's peer") {
            try await self.flush()
            if lingering { _ = try await self.receiveMessage() }
        }
        stream.close()
    }

    private func flush() async throws {
        try await writing.withLock {
            try Task.checkCancellation()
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
