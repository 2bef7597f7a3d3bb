import HearthBase
import HearthNet
import Synchronization

/// The port that other devices call, for media, for their events and for the hub's own devices. It has no logins, so mount only what anyone in
/// the home may have.
package final class MediaPort: Sendable {
    private struct Mount {
        let prefix: String
        let bodyLimit: Int
        let handler: HTTPServer.Handler
    }

    package static let usual: UInt16 = 8721
    /// Where the files of the hub's own library are served, and where its live streams are.
    package static let libraryPrefix = "/library/"
    package static let embeddedSubtitlesPrefix = libraryPrefix + "embedded/"
    package static let livePrefix = "/live/"

    private let wanted: UInt16
    private let network: Network
    private let supervisor: Supervisor
    private let opened = Mutex<UInt16?>(nil)
    private let mounts = Mutex<[Mount]>([])

    init(number: UInt16, network: Network, supervisor: Supervisor) {
        wanted = number
        self.network = network
        self.supervisor = supervisor
    }

    /// Answers every request whose path starts with `prefix`, such as `/events/`. The longest match wins.
    package func mount(_ prefix: String, bodyLimit: Int = 4 << 10, _ handler: @escaping HTTPServer.Handler) {
        mounts.withLock {
            $0 = ($0 + [Mount(prefix: prefix, bodyLimit: bodyLimit, handler: handler)]).sorted {
                $0.prefix.count > $1.prefix.count
            }
        }
    }

    /// Mounts media that a player which is a web page may read, whatever its origin. So may any other page that is open
    /// in the home, so the addresses must be ones that nobody can guess.
    package func mountAcrossOrigins(_ prefix: String, _ handler: @escaping HTTPServer.Handler) {
        mount(prefix) { request in
            guard request.method == "OPTIONS" else { return try await handler(request).acrossOrigins }
            let allowed: HTTPHeaders = [
                "Access-Control-Allow-Methods": "GET, HEAD", "Access-Control-Allow-Headers": "Content-Type, Range",
            ]
            return HTTPResponse(204, headers: allowed).acrossOrigins
        }
    }

    /// The port's number, after opening it if nothing has yet.
    @discardableResult
    package func open() throws -> UInt16 {
        try opened.withLock { opened in
            if let opened { return opened }
            let serve = { try HTTPServer(port: $0, network: self.network) }
            let server = try wanted == 0 ? listening(preferring: SparePorts.tcp, serve) : serve(wanted)
            let port = server.port
            let unused = Mutex<HTTPServer?>(server)
            supervisor.start("The media port") { [self] in
                let server = try unused.withLock { $0.take() } ?? HTTPServer(port: port, network: network)
                try await server.run(threads: 2, admit: admit) { await self.respondToNetwork($0) }
            }
            opened = port
            return port
        }
    }

    /// `http://ADDRESS:PORT`, with the address by which the device at `peer` reaches this machine.
    package func origin(for peer: IPv4Address) throws -> String {
        "http://\(try network.interface(containing: peer)?.address ?? peer.localAddress()):\(try open())"
    }

    package func loopbackOrigin() throws -> String { "http://127.0.0.1:\(try open())" }

    @Sendable private func admit(_ request: HTTPRequest) -> HTTPServer.Admission {
        // A web page could otherwise read the library through a name of its own that it points at this machine.
        let host = request.headers.hostName ?? ""
        let isPublicName = IPv4Address(host) == nil && !host.hasSuffix(".local") && host.contains(".")
        if isPublicName {
            return .refuse(HTTPResponse(403, text: "This port answers to its address, not to the name \(host)."))
        }
        return .hold(limit: mount(for: request)?.bodyLimit ?? 0)
    }

    /// Answers as the port does to anyone, for a secure page that may not call it.
    package func respondToNetwork(_ request: HTTPRequest) async -> HTTPResponse {
        do { return try await respond(to: request) } catch {
            let failure = Failure(error)
            // These may name a path, which is not for the network to know.
            guard [.system, .unavailable, .notFound].contains(failure.kind) else {
                return HTTPResponse(failure: failure)
            }
            Log.detail("\(request.path): \(failure)")
            return HTTPResponse(
                failure.kind.httpStatus, text: "The hub cannot serve this. `serve --verbose` shows why.")
        }
    }

    private func mount(for request: HTTPRequest) -> Mount? {
        mounts.withLock { $0.first { request.target.utf8.starts(with: $0.prefix.utf8) } }
    }

    /// Answers as the port would, so that the hub can read what it serves without a connection.
    package func respond(to request: HTTPRequest) async throws -> HTTPResponse {
        try await mount(for: request)?.handler(request) ?? .notFound
    }
}
