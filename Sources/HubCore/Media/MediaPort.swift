import HearthBase
import HearthNet
import Synchronization

/// The port that other devices call, for media, for their events and for the hub's own devices. It has no logins, so mount only what anyone in
/// the home may have.
package final class MediaPort: Sendable {
    package static let usual: UInt16 = 8721
    /// Where the files of the hub's own library are served, and where its live streams are.
    package static let libraryPrefix = "/library/"
    package static let embeddedSubtitlesPrefix = libraryPrefix + "embedded/"
    package static let livePrefix = "/live/"

    private let wanted: UInt16
    private let network: Network
    private let supervisor: Supervisor
    private let opened = Mutex<UInt16?>(nil)
    private let mounts = Mutex<[(prefix: String, handler: HTTPServer.Handler)]>([])

    init(number: UInt16, network: Network, supervisor: Supervisor) {
        wanted = number
        self.network = network
        self.supervisor = supervisor
    }

    /// Answers every request whose path starts with `prefix`, such as `/events/`. The longest match wins.
    package func mount(_ prefix: String, _ handler: @escaping HTTPServer.Handler) {
        mounts.withLock { $0 = ($0 + [(prefix, handler)]).sorted { $0.prefix.count > $1.prefix.count } }
    }

    /// The port's number, after opening it if nothing has yet.
    @discardableResult
    package func open() throws -> UInt16 {
        try opened.withLock { opened in
            if let opened { return opened }
            let server = try HTTPServer(port: wanted, network: network)
            let port = server.port
            let unused = Mutex<HTTPServer?>(server)
            supervisor.start("The media port") { [self] in
                let server = try unused.withLock { $0.take() } ?? HTTPServer(port: port, network: network)
                // Two threads, so that a slow disk behind one stream does not hold up everything else.
                try await server.run(threads: 2, admit: Self.admit) { try await self.respond(to: $0) }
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

    @Sendable private static func admit(_ request: HTTPRequest) -> HTTPServer.Admission {
        // A web page could otherwise read the library through a name of its own that it points at this machine.
        let host = request.headers["Host"]?.prefix { $0 != ":" }.lowercased() ?? ""
        let isPublicName = IPv4Address(host) == nil && !host.hasSuffix(".local") && host.contains(".")
        if isPublicName {
            return .refuse(HTTPResponse(403, text: "This port answers to its address, not to the name \(host)."))
        }
        return .accept
    }

    /// Answers as the port would, so that the hub can read what it serves without a connection.
    package func respond(to request: HTTPRequest) async throws -> HTTPResponse {
        let mount = mounts.withLock { $0.first { request.target.utf8.starts(with: $0.prefix.utf8) } }
        return try await mount?.handler(request) ?? .notFound
    }
}
