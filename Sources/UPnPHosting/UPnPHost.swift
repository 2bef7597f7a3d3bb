import HearthBase
import HearthNet
import HubControl
import HubCore
import HubLocal
import MediaModel
import UPnPKit

/// The hub's own UPnP devices on the network.
package final class UPnPHost: Sendable {
    private let core: Core
    private let host: DeviceHost
    private let server: MediaServer
    private let player: LocalPlayer

    package init(_ core: Core, server: MediaServer, player: LocalPlayer, playback: Playback) {
        self.server = server
        self.player = player
        self.core = core
        host = DeviceHost(network: core.network, port: core.options.mediaPort)
        core.mediaPort.mount("/", bodyLimit: HostedService.callBytes) { [host] in
            await host.respond(to: $0) ?? .notFound
        }
        core.mediaPort.mount(LibraryRoute.prefix, LibraryDelivery(library: server.library, playback: playback).respond)
    }

    /// What must run under `serve`, by the names that `doctor` gives them.
    package var services: [String: Supervisor.Service] {
        ["UPnP hosting": host.run, "The media server": offerLibrary, "The player": offerPlayer]
    }

    @Sendable private func offerLibrary() async throws {
        let library = try ServerDevices(server, settings: core.settings, name: core.options.name)
        try await race({ try await self.offer(library.devices) }, library.publishUpdates)
    }

    @Sendable private func offerPlayer() async throws {
        try await player.run(metadataFormat: DIDLMetadata()) { [self] renderer in
            let seed = try core.settings.lastingUUID(for: "renderer")
            try await offer(renderer.devices(named: core.options.name, seed: seed))
        }
    }

    /// Serves and announces root devices until cancelled.
    private func offer(_ devices: [HostedDevice]) async throws {
        try await host.offer(devices) { try await self.introduce(devices) }
    }

    /// The hub finds its own devices by SSDP like any other, but with no network there is nobody to tell it.
    private func introduce(_ devices: [HostedDevice]) async throws {
        for await interfaces in core.network.changes() where interfaces.isEmpty {
            // Discovery first drops what it had found on a network that has just gone.
            try await Task.sleep(for: .milliseconds(200))
            for device in devices {
                let location = "http://127.0.0.1:\(core.options.mediaPort)\(device.path)"
                // Not every one of them is a player or a library.
                _ = try? await core.devices.discovery.add(location, namedBy: .thisMachine)
            }
        }
    }
}

private struct DIDLMetadata: MetadataFormat {
    func track(in metadata: String) -> Track? { DIDL.first(in: metadata).map { Track($0, resource: nil) } }
    func metadata(of track: Track) -> String { track.metadata }
}
