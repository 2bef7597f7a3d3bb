import HearthBase
import HubCore
import HubLocal
import MediaModel
import UPnPKit

/// The library as UPnP devices: a MediaServer, and OpenHome's PlaylistManager beside it.
struct ServerDevices: Sendable {

    private let directory: ContentDirectoryService
    private let playlists: PlaylistManagerService
    let devices: [HostedDevice]

    init(_ folders: MediaServer, settings: Settings, name: String) throws {
        let library = folders.library
        directory = ContentDirectoryService(library: library)
        playlists = PlaylistManagerService(
            library: library, allowsEdits: folders.playlists.allowsEditsByDevices, name: name)
        var server = HostedDevice(
            path: "/server.xml", type: "urn:schemas-upnp-org:device:MediaServer:1",
            udn: "uuid:" + (try settings.lastingUUID(for: Core.ownLibraryKey)),
            name: name, dlnaClass: "DMS-1.50", services: [directory.hosted, Self.connectionManager, Self.registrar])
        server.tailor = { request, details in ClientQuirks(for: request).tailor?(&details) }
        let manager = HostedDevice(
            path: "/playlists.xml", type: "urn:av-openhome-org:device:PlaylistManager:1",
            udn: HostedDevice.udn(from: server.udn + "/playlists"), name: name, services: [playlists.hosted])
        devices = [server, manager]
    }

    /// Sends the devices' events until it is cancelled.
    @Sendable func publishUpdates() async throws { try await race(directory.publishUpdates, playlists.publishUpdates) }

    private static var connectionManager: HostedService {
        let types = Set(MediaType.all.map(\.mimeType) + ["text/srt"]).sorted()
        let source = types.map { ProtocolInfo(mimeType: $0).description }.joined(separator: ",")
        let events = EventPublisher()
        events.publish(["SourceProtocolInfo": source, "CurrentConnectionIDs": "0"])
        return HostedService(ConnectionManager.self, events: events) { action, call in
            switch action {
            case .getProtocolInfo: return [source, ""]
            case .getCurrentConnectionIDs: return ["0"]
            case .getCurrentConnectionInfo:
                guard call.int("ConnectionID") == 0 else { throw UPnPFault(706, "Invalid connection reference") }
                return [-1, -1, "", "", -1, "Output", "Unknown"]
            }
        }
    }

    /// UPnP has no logins, so every Xbox and PC that asks is welcome.
    private static var registrar: HostedService {
        HostedService(MediaReceiverRegistrar.self) { action, _ in action == .registerDevice ? [""] : [1] }
    }
}
