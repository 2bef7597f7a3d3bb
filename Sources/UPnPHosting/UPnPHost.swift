import HearthNet
import UPnPKit

/// The hub's own UPnP devices on the network.
package final class HostingArea: Area {
    private let core: Core
    private let host: DeviceHost

    init(_ core: Core) throws {
        self.core = core
        host = DeviceHost(network: core.network, port: core.options.mediaPort)
        core.mediaPort.mount("/") { [host] in await host.respond(to: $0) ?? .notFound }
    }

    func run() async throws { try await host.run() }

    /// Serves and announces root devices until cancelled.
    func offer(_ devices: [HostedDevice]) async throws {
        try await race({ try await self.host.offer(devices) }, { try await self.introduce(devices) })
    }

    /// The hub finds its own devices by SSDP like any other, but with no network there is nobody to tell it.
    private func introduce(_ devices: [HostedDevice]) async throws {
        for await interfaces in core.network.changes() where interfaces.isEmpty {
            try await Task.sleep(for: .milliseconds(200))
            for device in devices {
                _ = try? await core.devices.discovery.add(
                    "http://127.0.0.1:\(core.options.mediaPort)\(device.path)", allowsLoopback: true)
            }
        }
    }
}
