import UPnPKit

/// The hub's own UPnP devices on the network.
package final class HostingArea: Area {
    private let host: DeviceHost

    init(_ core: Core) throws {
        host = DeviceHost(network: core.network, port: core.options.mediaPort)
        core.mediaPort.mount("/") { [host] in await host.respond(to: $0) ?? .notFound }
    }

    func run() async throws { try await host.run() }

    /// Serves and announces root devices until cancelled.
    func offer(_ devices: [HostedDevice]) async throws { try await host.offer(devices) }
}
