import CCurl
import CSystem
import Glibc
import HearthBase
import Synchronization

/// The owner of one libcurl easy handle. Once it is started, only `CurlLoop`'s thread touches the handle.
final class CurlTransfer: @unchecked Sendable {
    private static let window = 256 << 10

    let call: HTTPCall
    let easy: UnsafeMutableRawPointer
    /// Settled when the body begins if the transfer is streamed, and otherwise at its end.
    let head = Promise<HTTPReply>()
    private let isStreamed: Bool
    private var lists: [UnsafeMutablePointer<curl_slist>?] = []
    private var replyHead = ReplyHead()
    let peer: String
    /// For what is in the inbox. It is set before the transfer starts.
    private(set) var claim: Budget.Claim?
    private var refusal: Failure?

    private struct Inbox {
        var bytes: [UInt8] = []
        var isPaused = false
        var end: Result<Void, Failure>?
        var arrival: Promise<Void>?
    }
    private let inbox = Mutex(Inbox())

    init(_ call: HTTPCall, isStreamed: Bool) throws {
        try Task.checkCancellation()
        guard let address = WebAddress(call.url) else {
            throw Failure(.invalid, "\(call.url) is not an http or https address.")
        }
        let loop = CurlLoop.shared
        guard let easy = curl_easy_init() else { throw Failure(.system, "libcurl could not start a transfer.") }
        self.call = call
        self.easy = easy
        self.isStreamed = isStreamed
        peer = address.host
        claim = Budget.incomingReplies.claim(for: peer) { [weak self] in self?.evict() }
        configure(for: address)
        loop.submit(.start(self))
    }

    deinit {
        curl_easy_cleanup(easy)
        for list in lists { curl_slist_free_all(list) }
    }

    func cancel() {
        if inbox.withLock({ $0.end == nil }) { CurlLoop.shared.submit(.cancel(self)) }
    }

    /// Ends the transfer because others need its memory.
    func evict() { CurlLoop.shared.submit(.evict(self)) }

    func read() async throws -> [UInt8]? {
        while true {
            let taken = inbox.withLock { inbox in
                if inbox.bytes.isEmpty, inbox.end == nil { inbox.arrival = inbox.arrival ?? Promise() }
                defer {
                    inbox.bytes = []
                    inbox.isPaused = false
                }
                return inbox
            }
            if isStreamed { try claim?.resize(to: 0) }
            if taken.isPaused { CurlLoop.shared.submit(.resume(self)) }
            if !taken.bytes.isEmpty { return taken.bytes }
            if try taken.end?.get() != nil { return nil }
            try await taken.arrival?.value
        }
    }

    private func configure(for address: WebAddress) {
        hc_curl_set_text(easy, CURLOPT_URL, address.description)
        hc_curl_set_text(easy, CURLOPT_PROTOCOLS_STR, "http,https")
        hc_curl_set_text(easy, CURLOPT_USERAGENT, Product.signature)
        // As curl's own command does, for a server at home that has a private authority.
        if let authorities = getenv("SSL_CERT_FILE") { hc_curl_set_text(easy, CURLOPT_CAINFO, authorities) }
        hc_curl_set_number(easy, CURLOPT_NOSIGNAL, 1)
        // Otherwise ending a transfer waits for its name lookup, and every other transfer waits too.
        hc_curl_set_number(easy, CURLOPT_QUICK_EXIT, 1)
        hc_curl_set_number(easy, CURLOPT_FOLLOWLOCATION, call.followsRedirects ? 1 : 0)
        hc_curl_set_number(easy, CURLOPT_MAXREDIRS, 8)
        if !isStreamed { hc_curl_set_number(easy, CURLOPT_TIMEOUT_MS, max(1, call.timeout.inMilliseconds)) }
        let isAtHome = address.address.map { $0.isPrivate || $0.isLoopback } ?? address.host.hasSuffix(".local")
        if isAtHome || call.allowsAddress != nil { hc_curl_set_text(easy, CURLOPT_PROXY, "") }
        if call.allowsAddress != nil { hc_curl_set_number(easy, CURLOPT_IPRESOLVE, Int(CURL_IPRESOLVE_V4)) }
        if let source = call.source { hc_curl_set_text(easy, CURLOPT_INTERFACE, "host!\(source)") }
        // libcurl 8 would reuse a connection from another address.
        if !call.reusesConnection || call.allowsAddress != nil || call.source != nil {
            hc_curl_set_number(easy, CURLOPT_FRESH_CONNECT, 1)
            hc_curl_set_number(easy, CURLOPT_FORBID_REUSE, 1)
        }
        if let body = call.body ?? (call.method == "POST" ? [] : nil) {
            hc_curl_set_number(easy, CURLOPT_POSTFIELDSIZE, body.count)
            hc_curl_set_pointer(easy, CURLOPT_COPYPOSTFIELDS, body + [0])
        }
        hc_curl_set_number(easy, CURLOPT_NOBODY, call.method == "HEAD" ? 1 : 0)
        hc_curl_set_text(easy, CURLOPT_CUSTOMREQUEST, call.method)
        // "Name:" removes a header that libcurl would add, and "Name;" sends an empty one.
        let lines = call.headers.fields.map { $0.value.isEmpty ? "\($0.name);" : "\($0.name): \($0.value)" }
        setList(
            CURLOPT_HTTPHEADER, lines + ["Expect:"] + (call.headers["Content-Type"] == nil ? ["Content-Type:"] : []))
        setList(CURLOPT_HTTP200ALIASES, ["ICY 200 OK"])
        hc_curl_set_callbacks(
            easy, Unmanaged.passUnretained(self).toOpaque(),
            { CurlTransfer.from($3)?.takeHeader(UnsafeRawBufferPointer(start: $0, count: $1 * $2)) ?? 0 },
            { CurlTransfer.from($3)?.takeBody(UnsafeRawBufferPointer(start: $0, count: $1 * $2)) ?? 0 },
            { context, _, address in address.flatMap { CurlTransfer.from(context)?.openSocket(to: $0) } ?? -1 })
    }

    private func setList(_ option: CURLoption, _ lines: [String]) {
        lists.append(lines.reduce(nil) { curl_slist_append($0, $1) })
        hc_curl_set_pointer(easy, option, lists.last ?? nil)
    }

    private static func from(_ context: UnsafeMutableRawPointer?) -> CurlTransfer? {
        context.map { Unmanaged<CurlTransfer>.fromOpaque($0).takeUnretainedValue() }
    }

    // MARK: On the loop's thread

    private func openSocket(to target: UnsafeMutablePointer<curl_sockaddr>) -> Int32? {
        if let allows = call.allowsAddress, Endpoint(&target.pointee.addr).map({ allows($0.address) }) != true {
            refusal = Failure(.forbidden, "\(call.host) leads to an address that may not be used from here.")
            return nil
        }
        return hc_socket(target.pointee.family, 1)
    }

    private func takeHeader(_ bytes: UnsafeRawBufferPointer) -> Int {
        do {
            guard try replyHead.take(line: Array(bytes)) else { return bytes.count }
        } catch {
            return refuse(error.message)
        }
        let status = hc_curl_status(easy)
        let willBeFollowed = call.followsRedirects && status / 100 == 3
        guard status >= 200, !willBeFollowed else { return bytes.count }
        if isStreamed {
            announceHead()
        } else if call.method != "HEAD", (replyHead.headers.contentLength ?? 0) > call.sizeLimit {
            return refuseSize()
        }
        return bytes.count
    }

    private func takeBody(_ bytes: UnsafeRawBufferPointer) -> Int {
        let held = inbox.withLock { inbox in
            inbox.isPaused = isStreamed && inbox.bytes.count > Self.window
            return inbox.isPaused ? nil : inbox.bytes.count + bytes.count
        }
        guard let held else { return Int(CURL_WRITEFUNC_PAUSE) }
        guard isStreamed || held <= call.sizeLimit else { return refuseSize() }
        do { try claim?.resize(to: held) } catch {
            refusal = error
            return 0
        }
        inbox.withLock { inbox in
            inbox.bytes += bytes
            return inbox.arrival.take()
        }?.succeed(())
        return bytes.count
    }

    private func refuseSize() -> Int { refuse("more than the limit of \(Limits.describe(bytes: call.sizeLimit))") }

    private func refuse(_ excess: String) -> Int {
        refusal = Failure(.limit, "\(call.host) sent \(excess).")
        return 0
    }

    /// A reader sees a broken connection, after which it may ask for the rest again.
    func noteEviction() {
        refusal =
            isStreamed
            ? Failure(.disconnected, Budget.incomingReplies.exhaustion.message) : Budget.incomingReplies.exhaustion
        inbox.withLock { $0.bytes = [] }
    }

    private func announceHead() {
        let url = hc_curl_final_url(easy).map { String(cString: $0) } ?? call.url
        head.succeed(HTTPReply(status: hc_curl_status(easy), headers: replyHead.headers, url: url))
    }

    func finish(_ code: CURLcode) {
        // A server that gave a made-up length has said that it does not know where the end is.
        let headers = replyHead.headers
        let isOpenEnded = code == CURLE_PARTIAL_FILE && headers["Content-Length"] != nil && headers.contentLength == nil
        let failure = code == CURLE_OK || isOpenEnded ? nil : refusal ?? failure(for: code)
        inbox.withLock { inbox in
            inbox.end = failure.map(Result.failure) ?? .success(())
            return inbox.arrival.take()
        }?.succeed(())
        if let failure { head.fail(failure) } else { announceHead() }
    }

    private func failure(for code: CURLcode) -> Failure {
        let reason = String(cString: curl_easy_strerror(code))
        return switch code {
        case CURLE_COULDNT_RESOLVE_HOST: Failure(.unreachable, "The name \(call.host) is unknown.")
        case CURLE_COULDNT_CONNECT: Failure(.unreachable, "Nothing answers at \(call.host).")
        case CURLE_OPERATION_TIMEDOUT:
            Failure(hc_curl_bytes_sent(easy) == 0 ? .unreachable : .timeout, "\(call.host) did not answer in time.")
        case CURLE_GOT_NOTHING, CURLE_RECV_ERROR, CURLE_SEND_ERROR, CURLE_PARTIAL_FILE:
            Failure(.disconnected, "\(call.host) broke off the connection.")
        default: Failure(.refused, "The request to \(call.host) failed: \(reason).")
        }
    }
}
