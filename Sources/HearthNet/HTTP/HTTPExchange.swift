import CMicroHTTPD
import Glibc
import HearthBase
import Synchronization

/// One request and its response, passed between libmicrohttpd's thread and the task that answers.
///
/// The connection is suspended while the task works, and only a suspended connection is touched from outside that
/// thread: the library cannot free one.
final class HTTPExchange: @unchecked Sendable {
    /// The body of a refused request is read and dropped up to this size, so that its sender gets to see the refusal.
    private static let mostDiscarded = 32 << 20
    /// An upload is written in pieces of this size.
    private static let uploadPiece = 256 << 10

    let socket: Int32
    private let connection: OpaquePointer
    private let daemon: HTTPDaemon
    private let client: ClientSocket
    private let answering = Atomic(false)
    private let gate = Mutex((isSuspended: false, isAbandoned: false))
    private let ended = Promise<Void>()

    // These belong to the library's thread, except between suspending and resuming, when they are the task's.
    private var request: HTTPRequest
    private var admission: HTTPServer.Admission?
    private var received = 0
    private var claim: Budget.Claim?
    private var response: HTTPResponse?
    private var callbackBody: (any CallbackBody)?
    private var upgrade: UpgradedConnection?

    init(_ connection: OpaquePointer, target: String, client: ClientSocket, daemon: HTTPDaemon) {
        self.client = client
        self.connection = connection
        self.daemon = daemon
        socket = hc_mhd_socket(connection)
        request = HTTPRequest("", target, remote: .remote(of: socket), local: .local(of: socket))
        request.isSecure = daemon.isSecure
    }

    var isBeingAnswered: Bool { answering.load(ordering: .relaxed) }

    // MARK: On the library's thread

    /// Called for the head, for each piece of the body, at its end, and after resuming. False drops the connection.
    func advance(method: UnsafePointer<CChar>, chunk: UnsafeRawBufferPointer) -> Bool {
        if let response { return send(response) }
        guard let admission else { return begin(method: String(cString: method)) }
        if !chunk.isEmpty { return take(chunk, admission) }
        if case .refuse(let refusal) = admission { return send(refusal) }
        answering.store(true, ordering: .relaxed)
        return suspend { await self.respond() }
    }

    func end() {
        // For an upgraded connection the library calls back holding the lock that this call takes.
        if upgrade == nil { hc_mhd_set_idle_timeout(connection, HTTPDaemon.idleSeconds) }
        claim = nil
        response?.afterSending?()
        ended.succeed(())
    }

    private func begin(method: String) -> Bool {
        request.method = method
        withUnsafeMutablePointer(to: &request.headers) { headers in
            _ = MHD_get_connection_values(
                connection, .HEADER_KIND,
                { headers, _, name, value in
                    guard let name, let value else { return .YES }
                    headers?.assumingMemoryBound(to: HTTPHeaders.self).pointee
                        .add(String(cString: name), String(cString: value))
                    return .YES
                }, headers)
        }
        if hc_mhd_header_size(connection) > Limits.requestHeaderBytes {
            let limit = Limits.describe(bytes: Limits.requestHeaderBytes)
            return send(HTTPResponse(431, text: "A request's headers may be at most \(limit)."))
        }
        if daemon.isOverfull { return send(HTTPResponse(503, text: Limits.tooManyConnections)) }
        let admission = daemon.admit(request)
        self.admission = admission
        let length = request.headers["Content-Length"].map { Int($0) ?? .max } ?? 0
        // Answering before the body has been read closes the connection, so a request without one waits its turn.
        if case .refuse(let refusal) = admission { return length == 0 || sendEarly(refusal) }
        return length <= admission.limit || sendEarly(admission.tooLarge)
    }

    /// Closing with unread bytes resets the connection, and a client that is still sending would never see the refusal.
    private func sendEarly(_ refusal: HTTPResponse) -> Bool {
        daemon.queue.yield { [ended, socket = attempt("Keeping a connection", client.duplicate)] in
            await attempt("Dropping a refused body") {
                try await withDeadline(.seconds(5), waitingFor: "The client") {
                    try await ended.value
                    var count = 0
                    while count <= Self.mostDiscarded, let bytes = try await socket?.read() { count += bytes.count }
                }
            }
        }
        return send(refusal)
    }

    /// The library cannot answer in the middle of a body, so after a refusal the rest is read and dropped.
    private func take(_ chunk: UnsafeRawBufferPointer, _ admission: HTTPServer.Admission) -> Bool {
        received += chunk.count
        switch admission {
        case .refuse: return received <= Self.mostDiscarded
        case _ where received > admission.limit: refuse(admission.tooLarge)
        case .hold: hold(chunk)
        case .upload(_, let write, _):
            answering.store(true, ordering: .relaxed)
            guard hold(chunk), request.body.count >= Self.uploadPiece else { break }
            return suspend {
                await self.passOnBody(to: write)
                self.resume()
            }
        }
        return true
    }

    /// False if the request has been refused for lack of room.
    @discardableResult
    private func hold(_ chunk: UnsafeRawBufferPointer) -> Bool {
        let claim = claim ?? Budget.requestBodies.claim(for: "\(request.remote.address)", evict: client.cut)
        self.claim = claim
        do { try claim.resize(to: request.body.count + chunk.count) } catch {
            refuse(HTTPResponse(failure: error))
            return false
        }
        request.body += chunk
        return true
    }

    private func refuse(_ refusal: HTTPResponse) {
        admission = .refuse(refusal)
        received = 0
        request.body = []
        claim = nil
    }

    private func send(_ response: HTTPResponse) -> Bool {
        guard let native = makeNative(response.body) else { return false }
        defer { MHD_destroy_response(native) }
        for field in response.headers.fields {
            // The library refuses an empty value, and UPnP needs an empty EXT.
            MHD_add_response_header(native, field.name, field.value.isEmpty ? " " : field.value)
        }
        if response.headers["Connection"] == "close", case .stream(nil, _) = response.body {
            hc_mhd_never_chunk(native)
        }
        return MHD_queue_response(connection, UInt32(clamping: response.status), native) == .YES
    }

    private func makeNative(_ body: HTTPResponse.Body) -> OpaquePointer? {
        if case .bytes(let bytes) = body { return nativeResponse(lending: bytes) }
        // A paused player just stops reading.
        hc_mhd_set_idle_timeout(connection, 0)
        return callbackBody?.makeNative() ?? upgrade?.makeNative()
    }

    /// Suspends the connection and starts a task, which must resume it. False if the server is stopping.
    private func suspend(for job: @escaping HTTPDaemon.Job) -> Bool {
        suspend(if: { if case .terminated = daemon.queue.yield(job) { false } else { true } })
    }

    /// Suspends the connection if `shouldWait`, which runs under the same lock as `resume`.
    func suspend(if shouldWait: () -> Bool) -> Bool {
        gate.withLock { gate in
            guard !gate.isAbandoned, shouldWait() else { return false }
            MHD_suspend_connection(connection)
            gate.isSuspended = true
            return true
        }
    }

    // MARK: In the task

    func resume() {
        gate.withLock { if exchange(&$0.isSuspended, with: false) { MHD_resume_connection(connection) } }
    }

    /// Lets go of the connection for good, as the server stops.
    func abandon() {
        gate.withLock { $0.isAbandoned = true }
        resume()
    }

    private func passOnBody(to write: HTTPResponse.Write) async {
        do { try await write(exchange(&request.body, with: [])) } catch {
            refuse(HTTPResponse(failure: Failure(error)))
        }
        claim = nil
    }

    private func respond() async {
        // Only cancellation throws, as the server stops.
        try? await race(
            { await self.answer() },
            {
                try await self.client.untilClosed()
                self.client.cut()
            })
    }

    private func makeAnswer() async throws -> HTTPResponse {
        guard case .upload(_, let write, let finish) = admission else { return try await daemon.handler(request) }
        try await write(exchange(&request.body, with: []))
        return try await finish(request)
    }

    private func answer() async {
        var answer: HTTPResponse
        do { answer = try await makeAnswer() } catch { answer = HTTPResponse(failure: Failure(error)) }
        request.body = []
        let claim = Budget.outgoingReplies.claim(for: "\(request.remote.address)", evict: client.cut)
        self.claim = claim
        if case .bytes(let bytes) = answer.body {
            do { try claim.resize(to: bytes.count) } catch { answer = HTTPResponse(failure: error) }
        }
        // `sendfile` would write past TLS.
        if case .file(let file, let part) = answer.body, request.isSecure {
            answer.body = .stream(length: part.count) { try await file.send(part, to: $0) }
        }
        if case .file = answer.body { answer.headers["Connection"] = "close" }
        response = answer

        switch answer.body {
        case .bytes:
            resume()
        case .file(let file, let part):
            let body = FileBody(file, part: part, exchange: self)
            await deliver(body) { await body.send(to: self.client) }
        case .stream(let length, let produce):
            let body = StreamedBody(length: length, exchange: self, claim: claim)
            await deliver(body) { await body.fill(by: produce) }
        case .upgrade(let talk):
            let upgrade = UpgradedConnection()
            self.upgrade = upgrade
            resume()
            await upgrade.hand(to: talk, unless: ended)
        }
    }

    /// Runs `feed` until the response has ended or its reader has vanished.
    private func deliver(_ body: any CallbackBody, by feed: @escaping HTTPDaemon.Job) async {
        let isHead = request.method == "HEAD"
        callbackBody = body
        resume()
        await withThrowingTaskGroup(of: Void.self) { group in
            if !isHead { group.addTask(operation: feed) }
            group.addTask {
                try await self.client.untilVanished()
                self.client.cut()
            }
            // Cancellation ends the body too.
            _ = try? await ended.value
            group.cancelAll()
        }
    }
}

extension HTTPServer.Admission {
    fileprivate var limit: Int {
        switch self {
        case .hold(let limit), .upload(let limit, _, _): limit
        case .refuse: 0
        }
    }

    fileprivate var tooLarge: HTTPResponse {
        HTTPResponse(413, text: "This request's body may be at most \(Limits.describe(bytes: limit)).")
    }
}
