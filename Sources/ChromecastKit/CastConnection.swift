import HearthBase
import HearthNet
import Synchronization

/// One connection to a receiver: it keeps the heartbeat, pairs answers with requests, and hears what the receiver tells.
final class CastConnection: Sendable {
    /// Judges a message. It returns whether the request has been answered, and throws if it was refused.
    typealias Judge = @Sendable (_ body: JSON, _ isReply: Bool, ReceiverState) throws -> Bool

    private struct Request {
        let judge: Judge
        let outcome = Promise<Void>()
    }

    private struct State {
        var receiver = ReceiverState()
        var requests: [Int: Request] = [:]
        var lastRequestID = 0
        /// The destinations that have been sent `CONNECT`.
        var greeted: Set<String> = []
        var silentBeats = 0
        var ending: Failure?
    }

    static let answerTime = Duration.seconds(5)
    static let beat = Duration.seconds(5)
    private static let mostSilentBeats = 4
    private static let name = "sender-0"

    private let stream: any ByteStream
    private let state = Mutex(State())
    /// Nothing may overtake a destination's `CONNECT`.
    private let sending = AsyncLock()

    init(over stream: any ByteStream) { self.stream = stream }

    static func open(to endpoint: Endpoint) async throws -> CastConnection {
        let socket = try await SocketStream.connect(to: endpoint, timeout: .seconds(2))
        return CastConnection(over: try await TLSStream.connectUnverified(over: socket, timeout: answerTime))
    }

    var remote: Endpoint { stream.remote }
    var receiver: ReceiverState { state.withLock(\.receiver) }
    var isOpen: Bool { state.withLock { $0.ending == nil } }

    /// Serves until it ends, or is cancelled.
    ///
    /// - Parameter heard: Called for each status that nobody here asked for.
    func run(clock: any Clock<Duration> = ContinuousClock(), heard: @escaping @Sendable () -> Void) async {
        do {
            try await race({ try await self.listen(heard) }, { try await self.keepBeating(by: clock) })
        } catch let failure as Failure {
            return close(because: failure)
        } catch {}
        close(because: Failure(.disconnected, "It has hung up."))
    }

    func close(because failure: Failure) {
        let requests = state.withLock { state in
            state.ending = state.ending ?? failure
            return state.requests.values
        }
        stream.close()
        for request in requests { request.outcome.fail(failure) }
    }

    /// Sends a request, and returns once `judge` is content.
    func ask(
        _ destination: String, _ namespace: CastMessage.Namespace, _ members: [String: JSON?],
        within limit: Duration = answerTime, judge: @escaping Judge
    ) async throws {
        let request = Request(judge: judge)
        let id = try state.withLock { state in
            if let ending = state.ending { throw ending }
            state.lastRequestID += 1
            state.requests[state.lastRequestID] = request
            return state.lastRequestID
        }
        defer { state.withLock { $0.requests[id] = nil } }
        let body = JSON(members: members.merging(["requestId": JSON(id)]) { $1 })
        try await withDeadline(limit, waitingFor: "It") {
            try await self.send(body, to: destination, namespace)
            try await request.outcome.value
        }
    }

    private func send(_ body: JSON, to destination: String, _ namespace: CastMessage.Namespace) async throws {
        let message = try CastMessage(from: Self.name, to: destination, namespace, body).framed()
        try await sending.withLock {
            let isNew = state.withLock { !$0.greeted.contains(destination) }
            let greeting = try CastMessage(from: Self.name, to: destination, .connection, ["type": "CONNECT"]).framed()
            try await stream.write(isNew ? greeting + message : message)
            state.withLock { state in
                // Apps come and go, and only one runs at a time.
                if isNew { state.greeted = state.greeted.intersection([CastMessage.platform]).union([destination]) }
            }
        }
    }

    private func listen(_ heard: () -> Void) async throws {
        while let message = try await stream.readCastMessage() {
            state.withLock { $0.silentBeats = 0 }
            guard let body = message.body else { continue }
            switch (message.namespace, body["type"]?.string) {
            case (.heartbeat, "PING"): try await send(["type": "PONG"], to: CastMessage.platform, .heartbeat)
            case (.connection, "CLOSE") where message.source == CastMessage.platform: return
            case (.connection, _), (.receiver, _), (.media, _): if !take(body, of: message) { heard() }
            default: break
            }
        }
    }

    /// Returns whether it answered a request of this connection's.
    private func take(_ body: JSON, of message: CastMessage) -> Bool {
        let (receiver, requests) = state.withLock { state in
            if message.namespace == .connection { state.greeted.remove(message.source) }
            state.receiver.take(body, in: message.namespace, from: message.source)
            return (state.receiver, state.requests)
        }
        let repliedID = body["requestId"]?.integer
        for (id, request) in requests {
            do {
                if try request.judge(body, id == repliedID, receiver) { request.outcome.succeed(()) }
            } catch {
                request.outcome.fail(error)
            }
        }
        return repliedID.flatMap { requests[$0] } != nil
    }

    private func keepBeating(by clock: any Clock<Duration>) async throws {
        while true {
            try await clock.sleep(for: Self.beat)
            let silentBeats = state.withLock { state in
                state.silentBeats += 1
                return state.silentBeats
            }
            guard silentBeats < Self.mostSilentBeats else { throw Failure(.timeout, "It has stopped answering.") }
            try await send(["type": "PING"], to: CastMessage.platform, .heartbeat)
        }
    }
}
