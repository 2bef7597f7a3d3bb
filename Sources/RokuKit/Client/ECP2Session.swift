import HearthBase
import HearthNet
import Synchronization

/// One authenticated ECP-2 connection. It never reconnects: `RokuLink` opens another.
package final class ECP2Session: Sendable {
    private struct State {
        var lastID = 0
        var waiting: [String: (reply: Promise<ECPReply>, timeout: Duration)] = [:]
        var isOpen = true
    }

    private static let lost = Failure(.disconnected, "The Roku closed the connection.", hint: "Try again.")

    private let socket: WebSocket
    private let state = Mutex(State())
    private let onEvent: @Sendable (RokuEvent) -> Void

    private init(socket: WebSocket, onEvent: @escaping @Sendable (RokuEvent) -> Void) {
        self.socket = socket
        self.onEvent = onEvent
    }

    /// Connects and answers the challenge. The session reads until it is closed or the device goes away.
    static func open(
        _ endpoint: Endpoint, onEvent: @escaping @Sendable (RokuEvent) -> Void = { _ in }
    ) async throws -> ECP2Session {
        let socket = try await withDeadline(.seconds(3), waitingFor: "The Roku") {
            let socket = try await WebSocket.connect(
                to: endpoint, path: "/ecp-session", subprotocol: "ecp-2", timeout: .seconds(3))
            try await authenticate(on: socket)
            return socket
        }
        let session = ECP2Session(socket: socket, onEvent: onEvent)
        Task { await session.read() }
        return session
    }

    /// The answer to a challenge. The suffix is the same for every device.
    package static func response(to challenge: String) -> String {
        Digest.sha1((challenge + "F3A278B8-1C6F-44A9-9D89-F1979CA4C6F1").utf8).base64
    }

    var isOpen: Bool { state.withLock(\.isOpen) }

    /// This machine's address, as the device sees it.
    var localAddress: IPv4Address { socket.stream.local.address }

    /// A request that goes unanswered closes the session, so that a late reply cannot follow a newer command.
    func send(_ request: ECPRequest, timeout: Duration) async throws -> ECPReply {
        let reply = Promise<ECPReply>()
        let (id, limit) = try state.withLock { state in
            guard state.isOpen else { throw Failure(.unreachable, Self.lost.message, hint: Self.lost.hint) }
            state.lastID += 1
            state.waiting[String(state.lastID)] = (reply, timeout)
            // A device that is busy with a slow request, such as a launch, may keep this one waiting as long.
            return (String(state.lastID), state.waiting.values.map(\.timeout).max() ?? timeout)
        }
        defer { state.withLock { $0.waiting[id] = nil } }
        let text = try request.message(id: id).encoded()
        do {
            return try await withDeadline(limit, waitingFor: "The Roku") { [socket] in
                try await socket.send(text)
                return try await reply.value
            }
        } catch let failure as Failure where failure.isAboutConnection {
            drop()
            throw failure
        }
    }

    func close() async {
        await socket.close()
        drop()
    }

    /// Ends the connection without a goodbye.
    func drop() {
        let (wasOpen, waiting) = state.withLock {
            (exchange(&$0.isOpen, with: false), exchange(&$0.waiting, with: [:]))
        }
        guard wasOpen else { return }
        socket.stream.close()
        for request in waiting.values { request.reply.fail(Self.lost) }
        onEvent(.stale)
    }

    private func read() async {
        // However the connection ends, waiting requests are then told that it was lost.
        while let text = try? await socket.receive() {
            // Text that is not a message answers no request, and is skipped.
            guard let message = try? ECP2Message(parsing: text) else { continue }
            if let id = message["response-id"] {
                state.withLock { $0.waiting.removeValue(forKey: id) }?.reply.resolve(Result { try ECPReply(message) })
            } else if let event = RokuEvent(message) {
                onEvent(event)
            }
        }
        drop()
    }

    private static func authenticate(on socket: WebSocket) async throws {
        while let text = try await socket.receive() {
            let message = try ECP2Message(parsing: text)
            if message["notify"] == "authenticate", let challenge = message["param-challenge"] {
                let answer = ECP2Message([
                    "request": "authenticate", "request-id": "0", "param-response": response(to: challenge),
                    "param-client-friendly-name": "Hearthcast",
                ])
                try await socket.send(answer.encoded())
            } else if message["response-id"] == "0" {
                guard message["status"] == "200" else { throw Failure(.unsupported, "The Roku refused ECP-2.") }
                return
            }
        }
        throw lost
    }
}
