import CMicroHTTPD
import Glibc
import HearthBase

/// An HTTP server on libmicrohttpd that answers each request in a task.
///
/// Making one takes the port, so a conflict shows before anything else has started. `run` serves until cancelled.
package final class HTTPServer: Sendable {
    package typealias Handler = @Sendable (HTTPRequest) async throws -> HTTPResponse

    /// What to do with a request, decided from its head before any of its body is read.
    package enum Admission: Sendable {
        /// Hold the body in memory, up to `limit` bytes.
        case hold(limit: Int)
        case refuse(HTTPResponse)
        /// Pass the body on as it comes, up to `limit` bytes, and answer with `finish`.
        /// Both closures are dropped when the request ends, however it ends.
        case upload(limit: Int, write: HTTPResponse.Write, finish: Handler)

        package static let accept = hold(limit: Limits.requestBodyBytes)
    }

    package var port: UInt16 { listener.port }
    private let listener: SocketListener
    private let network: Network?
    private let certificate: Certificate?

    /// - Parameters:
    ///   - network: If given, connections to any address outside its interfaces are dropped.
    ///   - certificate: If given, it speaks HTTPS.
    package init(address: IPv4Address = .any, port: UInt16, network: Network? = nil, certificate: Certificate? = nil)
        throws
    {
        listener = try SocketListener(address: address, port: port)
        self.network = network
        self.certificate = certificate
    }

    /// Serves until cancelled, then ends every request and frees the port. An error from `handler` becomes a reply.
    /// A request's task is cancelled when its client leaves.
    ///
    /// - Parameter admit: Runs on the server's thread, so it must be quick.
    package func run(
        threads: Int = 1, admit: @escaping @Sendable (HTTPRequest) -> Admission = { _ in .accept },
        _ handler: @escaping Handler
    ) async throws {
        signal(SIGPIPE, SIG_IGN)
        let (jobs, queue) = AsyncStream<HTTPDaemon.Job>.makeStream()
        let daemon = HTTPDaemon(
            network: network, certificate: certificate, admit: admit, handler: handler, queue: queue)
        try daemon.start(
            on: try listener.descriptor.call("serve HTTP") { fcntl($0, F_DUPFD_CLOEXEC, 0) }, threads: threads)
        listener.close()
        await withDiscardingTaskGroup { group in
            for await job in jobs { group.addTask(operation: job) }
        }
        try await offload { daemon.stop() }
    }
}
