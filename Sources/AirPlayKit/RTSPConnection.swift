import HearthBase
import HearthNet
import Synchronization

/// One connection to a receiver. It makes one request at a time, and gives the password when it is asked for.
package final class RTSPConnection: Sendable {
    private struct State {
        var lastNumber = 0
        var awaited: Promise<RTSPMessage>?
        var challenge: (realm: String, nonce: String)?
        var sessionID: String?
    }

    private static let answerTime = Duration.seconds(5)
    private static let user = "iTunes"

    package let local: IPv4Address
    package let remote: IPv4Address
    private let stream: SocketStream
    private let password: String?
    private let state = Mutex(State())
    private let turns = AsyncLock()
    private let end = Promise<Failure>()
    /// By these, a receiver would find a sender's remote control.
    private let remoteControl = (
        id: [UInt8].random(count: 8).hex.uppercased(), key: String(UInt32.random(in: 1 ... .max))
    )

    private init(_ stream: SocketStream, password: String?) {
        self.stream = stream
        self.password = password
        local = stream.local.address
        remote = stream.remote.address
    }

    /// Runs `work` with a connection, which stays open for its last words even if it is cancelled.
    package static func with<Value>(
        _ endpoint: Endpoint, password: String?, _ work: (RTSPConnection) async throws -> Value
    ) async throws -> Value {
        let connection = RTSPConnection(try await .connect(to: endpoint, timeout: .seconds(2)), password: password)
        let listening = Task { await connection.listen() }
        defer {
            listening.cancel()
            connection.stream.close()
        }
        return try await work(connection)
    }

    /// Returns if a receiver is there, and tells whether it lets this password in.
    package static func isAdmitted(at endpoint: Endpoint, password: String?) async throws -> Bool {
        try await with(endpoint, password: password) { connection in
            let reply = try await connection.ask("OPTIONS", "*")
            if reply.status != 401 { try reply.checkSuccess() }
            return reply.status == 200
        }
    }

    /// Whether the latest request has had no reply.
    package var isUnanswered: Bool { state.withLock { $0.awaited != nil } }

    /// Throws once the connection has ended.
    package func untilEnded() async throws { throw try await end.value }

    /// Returns the reply, whatever its status.
    func ask(_ method: String, _ target: String, headers: HTTPHeaders = [:], body: [UInt8] = []) async throws
        -> RTSPMessage
    {
        var request = RTSPMessage(method, target, RTSPMessage.version, headers: headers)
        request.body = body
        return try await turns.withLock {
            let reply = try await exchange(request)
            guard reply.status == 401, password != nil, let realm = reply.parameter("realm", of: "WWW-Authenticate"),
                let nonce = reply.parameter("nonce", of: "WWW-Authenticate")
            else { return reply }
            state.withLock { $0.challenge = (realm, nonce) }
            return try await exchange(request)
        }
    }

    private func exchange(_ given: RTSPMessage) async throws -> RTSPMessage {
        try await withDeadline(Self.answerTime, waitingFor: "It") {
            // One that was given up may still be on its way, and shairport-sync drops what comes in the same read.
            if let earlier = self.state.withLock(\.awaited) { _ = try await self.wait(for: earlier) }
            try Task.checkCancellation()
            return try await self.wait(for: self.send(given))
        }
    }

    private func wait(for reply: Promise<RTSPMessage>) async throws -> RTSPMessage {
        try await race({ _ = try await reply.value }, untilEnded)
        return try await reply.value
    }

    /// The request goes out whole even if its caller is cancelled, so that a reply is always due.
    private func send(_ given: RTSPMessage) -> Promise<RTSPMessage> {
        let reply = Promise<RTSPMessage>()
        let request = state.withLock { state in
            state.lastNumber += 1
            state.awaited = reply
            var request = given
            request.headers["CSeq"] = String(state.lastNumber)
            request.headers["User-Agent"] = "AirPlay/550.10"
            request.headers["DACP-ID"] = remoteControl.id
            request.headers["Active-Remote"] = remoteControl.key
            request.headers["Session"] = state.sessionID
            request.headers["Authorization"] = state.challenge.map { authorization(of: given, $0) }
            return request
        }
        Task {
            do { try await stream.write(request.bytes) } catch { end.succeed(Failure(error)) }
        }
        return reply
    }

    /// HTTP's Digest, in its first form (RFC 2069).
    private func authorization(of request: RTSPMessage, _ challenge: (realm: String, nonce: String)) -> String {
        func digest(_ parts: String...) -> String { Digest.md5(parts.joined(separator: ":").utf8).hex }
        let (method, target) = (request.words[0], request.words[1])
        let response = digest(
            digest(Self.user, challenge.realm, password ?? ""), challenge.nonce, digest(method, target))
        return """
            Digest username="\(Self.user)", realm="\(challenge.realm)", nonce="\(challenge.nonce)", uri="\(target)", \
            response="\(response)"
            """
    }

    private func listen() async {
        do {
            while let reply = try await stream.readRTSPMessage() {
                state.withLock { state in
                    guard reply.status != nil, [nil, String(state.lastNumber)].contains(reply.headers["CSeq"]) else {
                        return
                    }
                    state.sessionID =
                        reply.headers["Session"].map { String($0.prefix { $0 != ";" }) } ?? state.sessionID
                    state.awaited.take()?.succeed(reply)
                }
            }
            end.succeed(Failure(.disconnected, "It has hung up."))
        } catch {
            end.succeed(Failure(error))
        }
    }
}
