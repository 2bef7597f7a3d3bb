import HearthNet
import MediaLibrary
import UPnPKit

/// The library as UPnP devices: a MediaServer, and OpenHome's PlaylistManager beside it.
struct ServerDevices: Sendable {
    /// The setting that holds the media server's UUID, so that it is the same after a restart.
    static let identityKey = "server"

    private let directory: ContentDirectoryService
    private let playlists: PlaylistManagerService
    private let devices: [HostedDevice]

    init(library: Library, settings: Settings, name: String) throws {
        directory = ContentDirectoryService(library: library)
        playlists = PlaylistManagerService(library: library, settings: settings, name: name)
        var server = HostedDevice(
            path: "/server.xml", type: "urn:schemas-upnp-org:device:MediaServer:1",
            udn: "uuid:" + (try settings.lastingUUID(for: Self.identityKey)),
            name: name, dlnaClass: "DMS-1.50", services: [directory.hosted, Self.connectionManager, Self.registrar])
        server.tailor = { request, details in ClientQuirks(for: request).tailor?(&details) }
        let manager = HostedDevice(
            path: "/playlists.xml", type: "urn:av-openhome-org:device:PlaylistManager:1",
            udn: HostedDevice.udn(from: server.udn + "/playlists"), name: name, services: [playlists.hosted])
        devices = [server, manager]
    }

    /// Announces the devices and sends their events until it is cancelled.
    func run(on hosting: HostingArea) async throws {
        try await race({ try await hosting.offer(devices) }, directory.publishUpdates, playlists.publishUpdates)
    }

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

extension Library {
    /// The file that one of this library's own addresses stands for, whichever of the hub's addresses it names.
    package func item(servedAt address: WebAddress) async throws -> PlaylistItem? {
        guard case .media(let id, _) = LibraryRoute(path: address.path), try await !objects([.file(id)]).isEmpty else {
            return nil
        }
        return try await items(in: .file(id)).first
    }
}
