import HearthBase
import HearthNet
import Synchronization

/// Offers UPnP devices on one HTTP port: their descriptions, actions, events and announcements.
///
/// The port's server passes its requests to `respond`. `run` must be running for as long as any device is offered.
package final class DeviceHost: Sendable {
    private enum Route {
        case description(HostedDevice)
        case scpd(HostedService), control(HostedService), events(HostedService)

        var methods: [String] {
            switch self {
            case .description, .scpd: ["GET", "HEAD"]
            case .control: ["POST"]
            case .events: ["SUBSCRIBE", "UNSUBSCRIBE"]
            }
        }
    }

    private let network: Network
    private let announcer: Announcer
    private let subscribers = Subscribers()
    private let routes = Mutex<[String: Route]>([:])

    package init(network: Network, port: UInt16) {
        self.network = network
        announcer = Announcer(network: network, port: port)
    }

    /// Answers searches and delivers events until cancelled.
    package func run() async throws {
        try await race({ try await self.announcer.answerSearches() }, { await self.subscribers.run() })
    }

    /// Serves and announces root devices until cancelled, or until `meanwhile` ends. That starts once they are served.
    package func offer(
        _ roots: [HostedDevice], meanwhile: @escaping @Sendable () async throws -> Void = { await untilCancelled() }
    ) async throws {
        var added: [String: Route] = [:]
        for root in roots {
            added[root.path] = .description(root)
            for device in root.tree {
                for service in device.services {
                    let paths = device.paths(of: service)
                    added[paths.scpd] = .scpd(service)
                    added[paths.control] = .control(service)
                    added[paths.events] = .events(service)
                }
            }
        }
        routes.withLock { [added] in $0.merge(added) { $1 } }
        defer { routes.withLock { [added] in for path in added.keys { $0[path] = nil } } }
        try await race({ try await self.announcer.announce(roots.flatMap(Advertisement.all)) }, meanwhile)
    }

    /// Nil if the path belongs to none of its devices.
    package func respond(to request: HTTPRequest) async -> HTTPResponse? {
        let path = request.path
        guard let route = routes.withLock({ $0[path] }) else { return nil }
        var response = await follow(route, request)
        response.headers.add("Server", Product.signature)
        return response
    }

    private func follow(_ route: Route, _ request: HTTPRequest) async -> HTTPResponse {
        guard route.methods.contains(request.method) else {
            return HTTPResponse(405, headers: ["Allow": route.methods.joined(separator: ", ")])
        }
        switch route {
        case .description(let device):
            return HTTPResponse(type: SOAP.contentType, bytes: device.description(for: request))
        case .scpd(let service): return HTTPResponse(type: SOAP.contentType, bytes: service.scpd)
        case .control(let service): return await service.control(request)
        case .events(let service):
            let interface = network.interface(containing: request.remote.address)
            return subscribers.respond(to: request, for: service, on: interface)
        }
    }
}
