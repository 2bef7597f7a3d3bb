import CMicroHTTPD
import CSystem
import Glibc
import HearthBase
import Synchronization

/// The owner of a running libmicrohttpd daemon: its callbacks, and the table of its connections.
final class HTTPDaemon: Sendable {
    static let idleSeconds: UInt32 = 30
    typealias Job = @Sendable () async -> Void

    let admit: @Sendable (HTTPRequest) -> HTTPServer.Admission
    let handler: HTTPServer.Handler
    let queue: AsyncStream<Job>.Continuation
    private let network: Network?
    private let certificate: Certificate?

    private struct State {
        /// The `MHD_Daemon`, as bits.
        var handle: UInt = 0
        /// Each open socket's request, from its first line to its last byte.
        var exchanges: [Int32: HTTPExchange] = [:]
        var connections = ConnectionTable()
        var clients: [Int32: ClientSocket] = [:]
    }
    private let state = Mutex(State())

    init(
        network: Network?, certificate: Certificate?, admit: @escaping @Sendable (HTTPRequest) -> HTTPServer.Admission,
        handler: @escaping HTTPServer.Handler, queue: AsyncStream<Job>.Continuation
    ) {
        self.network = network
        self.certificate = certificate
        self.admit = admit
        self.handler = handler
        self.queue = queue
    }

    var isSecure: Bool { certificate != nil }
    var isOverfull: Bool { state.withLock { $0.connections.count > Limits.connections } }

    func start(on listener: Int32, threads: Int) throws {
        // The library's own bounds are wider than ours, so that our refusals can name the limit.
        let handle = hc_mhd_start(
            listener, UInt32(threads), UInt32(2 * Limits.connections * threads), 2 * Limits.requestHeaderBytes,
            Self.idleSeconds, certificate.map { String(decoding: $0.pem, as: UTF8.self) },
            certificate.map { String(decoding: $0.keyPEM, as: UTF8.self) }, Unmanaged.passUnretained(self).toOpaque(),
            { context, connection, _, event in
                HTTPDaemon.from(context)?.noticed(hc_mhd_socket(connection), isOpen: hc_mhd_is_start(event) != 0)
            },
            { context, target, connection in
                guard let daemon = HTTPDaemon.from(context), let target, let connection else { return nil }
                let socket = hc_mhd_socket(connection)
                guard let client = daemon.state.withLock({ $0.clients[socket] }) else { return nil }
                let exchange = HTTPExchange(connection, target: String(cString: target), client: client, daemon: daemon)
                daemon.state.withLock { $0.exchanges[socket] = exchange }
                return Unmanaged.passRetained(exchange).toOpaque()
            },
            { _, _, _, method, _, data, size, slot in
                guard let pointer = slot?.pointee, let method, let size else { return .NO }
                let exchange = Unmanaged<HTTPExchange>.fromOpaque(pointer).takeUnretainedValue()
                let chunk = UnsafeRawBufferPointer(start: data, count: Swift.exchange(&size.pointee, with: 0))
                return exchange.advance(method: method, chunk: chunk) ? .YES : .NO
            },
            { context, _, slot, _ in
                guard let pointer = slot?.pointee.take() else { return }
                let exchange = Unmanaged<HTTPExchange>.fromOpaque(pointer).takeRetainedValue()
                HTTPDaemon.from(context)?.forget(exchange)
                exchange.end()
            })
        guard let handle else { throw Failure(.system, "The HTTP server could not start.") }
        state.withLock { $0.handle = UInt(bitPattern: handle) }
    }

    /// Blocks until the daemon's threads have ended. The library aborts if a connection is still suspended.
    func stop() {
        for exchange in state.withLock({ Array($0.exchanges.values) }) { exchange.abandon() }
        MHD_stop_daemon(OpaquePointer(bitPattern: state.withLock { $0.handle }))
    }

    private static func from(_ context: UnsafeMutableRawPointer?) -> HTTPDaemon? {
        context.map { Unmanaged<HTTPDaemon>.fromOpaque($0).takeUnretainedValue() }
    }

    private func forget(_ exchange: HTTPExchange) {
        state.withLock { state in
            state.exchanges[exchange.socket] = nil
            state.connections.touch(exchange.socket)
        }
    }

    private func noticed(_ socket: Int32, isOpen: Bool) {
        guard isOpen else {
            let client = state.withLock { state in
                state.connections.remove(socket)
                return state.clients.removeValue(forKey: socket)
            }
            client?.noteClosed()
            return
        }
        guard network?.owns(Endpoint.local(of: socket).address) ?? true else {
            hc_cut(socket)
            return
        }
        _ = SocketStream.tune(socket)
        let peer = Endpoint.remote(of: socket).address
        state.withLock { state in
            state.clients[socket] = ClientSocket(socket)
            let exchanges = state.exchanges
            let evicted = state.connections.add(socket, from: peer) { exchanges[$0]?.isBeingAnswered == true }
            if let evicted { hc_cut(evicted) }
        }
    }
}
