import CMicroHTTPD
import Glibc
import HearthBase
import Synchronization

/// One request and its response, passed between libmicrohttpd's thread and the task that answers.
///
/// The connection is suspended while the task works, and only a suspended connection is touched from outside that
/// thread: the library cannot free one.
final class HTTPExchange: @unchecked Sendable {
    let socket: Int32
    private let connection: OpaquePointer
    private let daemon: HTTPDaemon
    private let answering = Atomic(false)
    private let gate = Mutex((isSuspended: false, isAbandoned: false))
    private let ended = Promise<Void>()

    // These belong to the library's thread, except between suspending and resuming, when they are the task's.
    private var request: HTTPRequest
    private var admission: HTTPServer.Admission?
    private var received = 0
    private var reserved = 0
    private var response: HTTPResponse?
    private var streamed: StreamedBody?
    private var upgrade: UpgradedConnection?

    init(_ connection: OpaquePointer, target: String, daemon: HTTPDaemon) {
        self.connection = connection
        self.daemon = daemon
        socket = hc_mhd_socket(connection)
        request = HTTPRequest(
            "", target, remote: Endpoint(of: socket) { getpeername($0, $1, $2) },
            local: Endpoint(of: socket) { getsockname($0, $1, $2) })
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
        return suspend { if case .terminated = daemon.queue.yield(self) { false } else { true } }
    }

    func end() {
        // For an upgraded connection the library calls back holding the lock that this call takes.
        if upgrade == nil { hc_mhd_set_idle_timeout(connection, HTTPDaemon.idleSeconds) }
        daemon.release(exchange(&reserved, with: 0))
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
        if case .refuse(let refusal) = admission { return length == 0 || send(refusal) }
        return length <= admission.limit || send(admission.tooLarge)
    }

    /// The library cannot answer in the middle of a body, so after a refusal the rest is read and dropped.
    private func take(_ chunk: UnsafeRawBufferPointer, _ admission: HTTPServer.Admission) -> Bool {
        received += chunk.count
        switch admission {
        case .refuse: return received <= 4 * Limits.requestBodyBytes
        case _ where received > admission.limit: refuse(admission.tooLarge)
        case .hold:
            // Small bodies are always taken, so that a few large ones cannot shut out ordinary requests.
            guard received <= 64 << 10 || daemon.reserve(chunk.count) else {
                let limit = Limits.describe(bytes: HTTPDaemon.bodyBudget)
                refuse(HTTPResponse(503, text: "At most \(limit) of request bodies are held at once."))
                break
            }
            if received > 64 << 10 { reserved += chunk.count }
            request.body += chunk
        case .upload(_, let write, _):
            answering.store(true, ordering: .relaxed)
            do { try write(chunk) } catch { refuse(HTTPResponse(failure: Failure(error))) }
        }
        return true
    }

    private func refuse(_ refusal: HTTPResponse) {
        admission = .refuse(refusal)
        received = 0
        request.body = []
        daemon.release(exchange(&reserved, with: 0))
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
        if case .bytes(let bytes) = body {
            return hc_mhd_copy_bytes(bytes, bytes.count)
        }
        // A paused player just stops reading.
        hc_mhd_set_idle_timeout(connection, 0)
        guard case .file(let file, let part) = body else { return streamed?.makeNative() ?? upgrade?.makeNative() }
        let copy = fcntl(file.descriptor, F_DUPFD_CLOEXEC, 0)
        return copy < 0
            ? nil : MHD_create_response_from_fd_at_offset64(UInt64(part.count), copy, UInt64(part.lowerBound))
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

    func respond() async {
        let handler = if case .upload(_, _, let finish) = admission { finish } else { daemon.handler }
        let answer: HTTPResponse
        do { answer = try await handler(request) } catch { answer = HTTPResponse(failure: Failure(error)) }
        response = answer
        switch answer.body {
        case .bytes, .file:
            resume()
        case .stream(let length, let produce):
            let body = StreamedBody(length: length, exchange: self)
            let isHead = request.method == "HEAD"
            streamed = body
            resume()
            await withTaskGroup(of: Void.self) { group in
                if !isHead { group.addTask { await body.fill(by: produce) } }
                // Cancellation ends the body too.
                _ = try? await ended.value
                group.cancelAll()
            }
        case .upgrade(let talk):
            let upgrade = UpgradedConnection()
            self.upgrade = upgrade
            resume()
            await upgrade.hand(to: talk, unless: ended)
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
