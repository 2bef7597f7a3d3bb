import HearthBase
import HearthNet
import Synchronization

/// A port on which a leader or a player is dialled.
package final class SendspinPort: Sendable {
    /// More than any home has players.
    private static let mostConnections = 128

    private let server: HTTPServer
    private let connections = Atomic(0)

    /// Takes the usual port or, where another program has that, any free one. The announcement tells which.
    package init(address: IPv4Address = .any, preferring usual: UInt16, network: Network? = nil) throws {
        server = try listening(preferring: [usual]) { try HTTPServer(address: address, port: $0, network: network) }
    }

    package var number: UInt16 { server.port }

    /// Serves until cancelled. An error ends that one connection.
    package func run(_ talk: @escaping @Sendable (WebSocket) async throws -> Void) async throws {
        try await server.run(admit: { _ in .hold(limit: 0) }) { [self] request in
            guard request.path == Sendspin.path else { return .notFound }
            guard Self.isFromHome(request) else {
                throw Failure(.forbidden, "Pages from outside the home may not dial.")
            }
            return .webSocket(for: request, limit: Sendspin.messageBytes) { [self] socket in
                defer { connections.subtract(1, ordering: .relaxed) }
                guard connections.add(1, ordering: .relaxed).newValue <= Self.mostConnections else { return }
                await attempt("A Sendspin connection") { try await talk(socket) }
            }
        }
    }

    /// Serves until cancelled, and meanwhile is announced as a service of this type and name.
    package func run(
        as type: String, named name: String, announcedBy mdns: MulticastDNS,
        _ talk: @escaping @Sendable (WebSocket) async throws -> Void
    ) async throws {
        let text = ["path": Sendspin.path, "name": name]
        let announcement = mdns.announce(MDNSService(name: name, type: type, port: number, text: text))
        defer { announcement.withdraw() }
        try await run(talk)
    }

    /// Any web site could otherwise have a browser in the home dial for it.
    private static func isFromHome(_ request: HTTPRequest) -> Bool {
        guard let origin = request.headers["Origin"] else { return true }
        guard let page = WebAddress(origin) else { return false }
        guard let address = page.address else { return page.host.hasSuffix(".local") || page.host == "localhost" }
        return address.isLoopback || Network().interface(containing: address) != nil
    }
}
